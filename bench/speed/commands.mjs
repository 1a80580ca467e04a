// The model commands at their defaults, through the command line and the library, on a table and one ten times larger.
import { join } from 'node:path';
import { goal, measure, ours, peerSeconds, ROOT, show, timed, workFolder } from '../harness.mjs';
import { countyTable } from '../tables.mjs';

const out = workFolder('commands');
const bare = await timed(21, () => measure(process.execPath, ['-e', '0']));
show("--help against Node's own start", (await timed(21, () => ours(['--help']))) / bare, '×', { atMost: 2 });
show('demo', (await ours(['demo', '--quiet', '--out', out])).seconds, 's', { atMost: 30 });

function callsOn(rows) {
  const shape = { regions: rows / 24, years: 12, variables: ['evi', 'tmax', 'rain'] };
  const table = countyTable(
    `blank-${rows}`,
    shape,
    (domain, year, row) => year < 2021 && (domain === 'source' || row % 11 === 0),
  );
  const whole = countyTable(`whole-${rows}`, shape, () => true);
  const target = ['target'];
  return {
    forecast: [[table], { target, out }],
    predict: [[join(out, 'model.ybm'), table], { out: join(out, 'again.csv') }],
    sample: [[table], { count: 100, out: join(out, 'next.csv') }],
    evaluate: [[whole], { target, testYears: [2020, 2021], out: join(out, 'study') }],
  };
}

async function timeBoth(name, [inputs, options]) {
  const flags = Object.entries(options).flatMap(([key, value]) => [
    `--${key.replace('Years', '-years')}`,
    String(value),
  ]);
  const program = `(await import(${JSON.stringify(join(ROOT, 'dist/index.js'))})).${name}(...${JSON.stringify([...inputs, options])})`;
  const command = await ours([name, ...inputs, ...flags, '--quiet']);
  return { command, library: await measure(process.execPath, ['--input-type=module', '-e', program]) };
}

const [small, large] = [callsOn(6000), callsOn(60_000)];
const sizes = [{}, {}];
for (const [at, calls] of [small, large].entries()) {
  for (const [name, call] of Object.entries(calls)) {
    const { command, library } = await timeBoth(name, call);
    const label = `${name}, ${at ? '60,000' : '6,000'} rows of 42`;
    sizes[at][name] = command.seconds;
    show(`${label}: command`, command.seconds, 's');
    show(`${label}: library`, library.seconds, 's');
    show(`${label}: memory`, command.megabytes, 'MB', at ? {} : { atMost: 600 });
    if (at) show(`${name}: ten times the rows cost`, command.seconds / sizes[0][name], '×', { atMost: 12 });
  }
}

const torch = await peerSeconds('pdann.py', [small.forecast[0][0], 200, 1, 'plain']);
show('one PyTorch PDANN fit of 200 epochs on the smaller table', torch, 's');
show('  against our whole forecast', torch / sizes[0].forecast, '×', goal({ atLeast: 1 }));
