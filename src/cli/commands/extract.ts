import type { Command } from 'commander';
import { type ExtractOptions, type ExtractResult, extract } from '../../api/extract.ts';
import { counted, listed } from '../../base/wording.ts';
import { action } from '../action.ts';
import { addRunOptions } from '../run-options.ts';
import { list, number, pairs } from '../values.ts';

/** `nir=0.5,red=0.25`; the option may also be repeated. */
function namedNumbers(text: string, earlier?: object | number): Record<string, number> {
  const given = Object.entries(pairs(text)).map(([name, value]) => [name, number(value)]);
  return { ...(typeof earlier === 'object' && earlier), ...Object.fromEntries(given) };
}

function perBand(text: string, earlier?: object | number): number | Record<string, number> {
  return text.includes('=') ? namedNumbers(text, earlier) : number(text);
}

function summary({ out, files, zones, variables, dates, products, blanks, notes }: ExtractResult): string {
  const when = dates.length > 1 ? `${counted(dates.length, 'date')} from ${dates[0]} to ${dates.at(-1)}` : dates[0];
  return [
    `Read ${counted(files, 'file')}${products.length > 0 ? ` (${listed(products)})` : ''}.`,
    `Wrote ${listed(variables, 12)} for ${counted(zones, 'zone')}${when ? ` on ${when}` : ''} to ${out}.`,
    ...(blanks > 0 ? [`Left blank for want of a valid pixel: ${counted(blanks, 'value')}.`] : []),
    ...notes,
  ].join('\n');
}

export function addExtractCommand(program: Command): void {
  const command = program
    .command('extract')
    .description('average satellite, weather or drone rasters over zones, giving a series for table')
    .argument('<rasters...>', 'GeoTIFF, NetCDF or MODIS HDF4 files, or folders of them')
    .option('--zones <file>', 'polygons: GeoJSON, TopoJSON, shapefile (zipped too) or GeoPackage')
    .option('--id <field>', 'the field that names each zone')
    .option('--out <file>', 'the CSV file to write')
    .option('--layer <name>', "the zones' layer, in a file of several")
    .option('--zones-crs <system>', "the zones' coordinate system, if their file has none: EPSG:32614")
    .option('--product <name>', 'mod13q1, mcd43a4, myd11a2, sentinel-2-l2a, daymet… or none (default: from the names)')
    .option('--bands <list>', 'the bands to take, or the names of unnamed ones in order: blue,green,red', list)
    .option('--indices <list>', 'evi, gci, ndwi, ndvi, ndre, cwsi, cwsi_flight', list)
    .option('--quality <level>', "which of a product's pixels count: good, usable (default) or all")
    .option('--scale <factor>', 'value = stored × scale + offset; for all bands, or as thermal=0.01', perBand)
    .option('--offset <number>', 'likewise', perBand)
    .option('--nodata <number>', 'a stored number that means no data', number)
    .option('--date <day>', 'the date of all the files, as YYYY-MM-DD')
    .option('--date-pattern <pattern>', 'how names spell the date: DDMMYY, MM-DD, YYYYDDD')
    .option('--year <year>', 'the year, for a pattern without one', number)
    .option('--days <n>', 'the days that each image stands for', number)
    .option('--mask <files...>', 'crop masks, one a year; YEAR=FILE sets the year')
    .option('--crop <name>', "corn, soybean, winter-wheat… or the mask's class codes: 24,26")
    .option('--season-start <day>', "MM-DD from which next year's mask applies (winter wheat: 09-01)")
    .option('--soil-below <rule>', 'drop pixels under this value of an index: ndvi=0.3', namedNumbers)
    .option('--buffer <metres>', "take this much off each zone's edge", number)
    .option('--pixels <rule>', 'exact (default): weigh pixels by their share in the zone; or centre')
    .option('--majority', "write each zone's commonest class as its domain")
    .option('--class-field <field>', 'for --majority over polygons: the field with their class')
    .option('--class-layer <name>', 'and their layer, in a file of several');
  action<[string[]], ExtractOptions>(addRunOptions(command), async ([rasters], options) => {
    const result = await extract(rasters, options);
    return { text: summary(result), json: result };
  });
}
