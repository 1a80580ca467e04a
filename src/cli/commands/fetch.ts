import type { Command } from 'commander';
import { type FetchNassOptions, fetchNass } from '../../api/fetch.ts';
import { counted, listed } from '../../base/wording.ts';
import { action } from '../action.ts';
import { list, number, years } from '../values.ts';

function addServiceOptions(command: Command): Command {
  return command
    .option('--out <file>', 'the CSV file to write')
    .option('--base-url <url>', "the root of the service's API")
    .option('--cache <dir>', 'where replies are kept (default: ~/.cache/yieldbridge)')
    .option('--refresh', 'ask again for what is cached')
    .option('--retries <n>', 'how often a failed request is tried again (default: 8)', number);
}

function addNass(fetch: Command): void {
  const command = fetch
    .command('nass')
    .description('US county yields and harvested areas from USDA NASS (key in NASS_API_KEY)')
    .option('--crop <name>', 'corn, soybean, winter-wheat, spring-wheat, sorghum, barley…')
    .option('--states <list>', 'postal codes or names, such as IA,IL (default: all)', list)
    .option('--years <years>', 'harvest years, such as 2010-2021', years);
  action<[], FetchNassOptions>(addServiceOptions(command), async (_, options) => {
    const result = await fetchNass(options);
    const { out, yields, areas, counties, missing } = result;
    const lines = [
      `Wrote ${counted(yields, 'yield')} and ${counted(areas, 'area')} of ${counted(counties, 'county', 'counties')} to ${out}.`,
      ...(missing.years.length > 0 ? [`NASS has no county yields for ${listed(missing.years)}.`] : []),
      ...Object.entries(missing.states).map(([state, absent]) => `${state} has no yields for ${listed(absent)}.`),
      'This product uses the NASS API but is not endorsed or certified by NASS.',
    ];
    return { text: lines.join('\n'), json: result };
  });
}

export function addFetchCommand(program: Command): void {
  const fetch = program.command('fetch').description('get yields, weather and imagery from public services');
  for (const add of [addNass]) add(fetch);
}
