import type { Command } from 'commander';

export function addNoReportOption(command: Command): Command {
  return command.option('--no-report', 'do not write report.html');
}

/** The flags of `ReportOptions`. */
export function addReportOptions(command: Command): Command {
  return addNoReportOption(command)
    .option('--zones <file>', 'outlines for the maps and predictions.geojson; US counties need none')
    .option('--id <field>', "the zones' field that gives the region; trial+plot gives domain and region")
    .option('--layer <name>', "the zones' layer, in a file of several")
    .option('--zones-crs <system>', "the zones' coordinate system, if their file has none: EPSG:32614");
}
