// Zonal means against exactextract, and the memory that a large drone mosaic takes. The rasters are simulated.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ours, peer, show, workFolder } from '../harness.mjs';

const scale = Number(process.env.BENCH_SCALE ?? 1);
const folder = workFolder(`extract-${scale}`);
const inside = (name) => join(folder, name);
const goal = (limit) => (scale === 1 ? limit : {});

if (!existsSync(inside('made'))) {
  await peer('extract.py', ['make', folder, scale]);
  writeFileSync(inside('made'), '');
}
const rasters = readdirSync(folder)
  .filter((name) => name.startsWith('ndvi_'))
  .map(inside);
const series = [
  'extract',
  ...rasters,
  '--zones',
  inside('counties.geojson'),
  '--id',
  'id',
  '--out',
  inside('out.csv'),
  '--quiet',
];

async function median(runs, job) {
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await job());
  return results.sort((one, other) => one.seconds - other.seconds)[runs >> 1];
}

async function compare(label, mode, options, { runs, speed, agreement }) {
  const us = await median(runs, () => ours([...series, ...options]));
  const them = await median(runs, async () => {
    const { seconds, stdout } = await peer('extract.py', [mode, folder]);
    return { ...JSON.parse(stdout), process: seconds };
  });
  const means = readFileSync(inside('out.csv'), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => Number(line.split(',')[4]));
  const gap = Math.max(...them.means.map((mean, at) => Math.abs(means[at] / mean - 1)));
  if (!(gap < agreement)) throw new Error(`${label}: the means differ from exactextract's by ${gap}.`);
  show(`${label}: our whole command`, us.seconds, 's');
  show(`${label}: exactextract's call alone`, them.seconds, 's');
  show(`${label}: its whole script`, them.process, 's');
  show(`${label}: our command against its call`, them.seconds / us.seconds, '×', goal(speed));
  show(`${label}: our memory`, us.megabytes, 'MB');
}

const size = `${Math.round(200 * scale)} counties × ${rasters.length} dates`;
await compare(size, 'plain', [], { runs: 5, speed: { atLeast: 2 }, agreement: 1e-6 });
const mask = ['--mask', inside('2021_30m_cdls.tif'), '--crop', 'corn'];
await compare('with a 30 m crop mask', 'masked', mask, { runs: 1, speed: {}, agreement: 0.01 });

await peer('extract.py', ['mosaic', folder, scale]);
const mosaic = inside('mosaic_2021-07-01.tif');
try {
  const bands = ['--bands', 'blue,green,red,rededge,nir', '--indices', 'ndvi,ndre'];
  const plots = ['--zones', inside('plots.geojson'), '--id', 'plot'];
  const { seconds, megabytes } = await ours([
    'extract',
    mosaic,
    ...plots,
    ...bands,
    '--threads',
    '2',
    '--out',
    inside('plots.csv'),
    '--quiet',
  ]);
  const label = `a mosaic of ${(statSync(mosaic).size / 1e9).toFixed(1)} GB on two threads`;
  show(`${label}: time`, seconds, 's');
  show(`${label}: memory`, megabytes, 'MB', { atMost: 600 });
} finally {
  rmSync(mosaic);
}
