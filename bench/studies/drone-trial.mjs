// node bench/studies/drone-trial.mjs [SEEDS]: how well docs/recipe-drone-trial.md ranks the plots it does not harvest.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { extract, forecast, sample, table } from '../../dist/index.js';
import { DATA, mean, show, workFolder } from '../harness.mjs';

const HARVESTED = 44;
const seeds = Number(process.argv[2] ?? 20);
const trial = (name) => join(DATA, 'geo/bisonfly-uav', name);
const [flights, plots, harvest, book, joined] = ['flights', 'plots', 'harvest', 'book', 'trial'].map((name) =>
  join(workFolder('drone-trial'), `${name}.csv`),
);
const yieldUnit = 'unknown';

const records = Papa.parse(readFileSync(trial('EX_DATA.csv'), 'utf8'), { header: true, skipEmptyLines: true }).data;
const yields = new Map(records.filter(({ YLD }) => Number(YLD) > 0).map(({ PLOT, YLD }) => [PLOT, Number(YLD)]));

function spearman(...columns) {
  const [x, y] = columns.map((values) => values.map((value) => mean(values.map((other) => Math.sign(value - other)))));
  const product = (one, other) => mean(one.map((rank, at) => rank * other[at]));
  return product(x, y) / Math.sqrt(product(x, x) * product(y, y));
}

function drawAtRandom(seed) {
  const lot = (plot) => createHash('sha256').update(`${seed} ${plot}`).digest('hex');
  const drawn = records.map(({ PLOT }) => PLOT).sort((one, other) => (lot(one) < lot(other) ? -1 : 1));
  writeFileSync(
    harvest,
    Papa.unparse(drawn.slice(0, HARVESTED).map((region, order) => ({ region, year: 2021, order }))),
  );
}

const chooseBySample = (seed) => sample(plots, { count: HARVESTED, seed, out: harvest });

async function rankingSkill(choose, method, seed) {
  await choose(seed);
  const columns = { region: 'PLOT', yield: 'YLD' };
  await table({ yields: [trial('EX_DATA.csv')], predictors: [harvest], columns, yieldUnit, out: book });
  await table({ yields: [book], predictors: [flights], yieldUnit, out: joined });
  const { predictions } = await forecast(joined, { method, seed, yieldUnit, intervals: false });
  if (predictions.length < records.length - HARVESTED) throw new Error('The forecast saw too many yields.');
  const scored = predictions.filter(({ region }) => yields.has(region));
  return spearman(
    scored.map(({ predicted }) => predicted),
    scored.map(({ region }) => yields.get(region)),
  );
}

await extract([trial('5band')], {
  zones: trial('Shapefile.shp'),
  id: 'PLOT',
  bands: ['blue', 'green', 'red', 'rededge', 'nir'],
  indices: ['ndvi', 'ndre'],
  datePattern: 'MM-DD',
  out: flights,
});
await table({ predictors: [flights], out: plots });

console.log(`Spearman's correlation on the plots not harvested, over ${seeds} seeds`);
for (const [label, choose, method, goal] of [
  ['the recipe: sample, then auto', chooseBySample, 'auto', { atLeast: 0.6 }],
  [`a random ${HARVESTED}, then auto`, drawAtRandom, 'auto'],
  [`a random ${HARVESTED}, then forest`, drawAtRandom, 'forest'],
]) {
  const skills = [];
  for (let seed = 0; seed < seeds; seed++) skills.push(await rankingSkill(choose, method, seed));
  show(`${label} (${Math.min(...skills).toFixed(2)} to ${Math.max(...skills).toFixed(2)})`, mean(skills), '', goal);
}
