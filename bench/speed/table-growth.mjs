// Time and memory of `table` and `readTable` on simulated inputs of one size and of ten times that size.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { measure, ours, ROOT, SCALE, show, workFolder } from '../harness.mjs';

const folder = workFolder('table-growth');
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const value = (seed) => (0.2 + ((seed * 7919) % 6007) / 10_000).toFixed(4);
const harvest = (seed) => 4 + ((seed * 31) % 67) / 10;
const dayIn = (year, day) => new Date(Date.UTC(year, 0, day)).toISOString().slice(0, 10);

function saved(name, header, rows) {
  writeFileSync(join(folder, name), `${header}\n${rows.flat().join('\n')}\n`);
  return join(folder, name);
}

const yieldsOf = (regions, years) =>
  saved(
    'yields.csv',
    'region,year,yield',
    times(regions, (region) => times(years, (year) => `farm${region},${2001 + year},${harvest(region + year)}`)),
  );
const table = (...args) => ours(['table', ...args.flat(), '--out', join(folder, 'out.csv')]);

function read(rows, columns) {
  const cells = (row) => times(columns, (column) => value(row * 13 + column * row + column));
  const file = saved(
    'table.csv',
    `region,year,yield,${times(columns, (column) => `x${column % 9}_${1 + Math.floor(column / 9)}`)}`,
    times(rows, (row) => `r${Math.floor(row / 20)},${2001 + (row % 20)},${harvest(row)},${cells(row)}`),
  );
  const library = JSON.stringify(pathToFileURL(join(ROOT, 'dist/index.js')));
  return measure(process.execPath, ['-e', `import(${library}).then((it) => it.readTable(process.argv[1]))`, file]);
}

/** Each job's smaller size, and how to run it. */
const JOBS = {
  'readTable, rows of 126 predictors': [20_000, (rows) => read(rows, 126)],
  'readTable, predictors of 500 rows': [1000, (columns) => read(500, columns)],
  'table, regions with 10 years of composites': [
    1000,
    (regions) => {
      const dates = times(230, (at) => dayIn(2001 + Math.floor(at / 23), 1 + 16 * (at % 23)));
      const rows = times(regions, (region) =>
        dates.map((date, at) => `farm${region},${date},${value(region + at)},${value(region * at)}`),
      );
      const series = saved('composites.csv', 'region,date,ndvi,evi', rows);
      return table('--yields', yieldsOf(regions, 10), '--predictors', series, '--preset', 'paper-a');
    },
  ],
  'table, point downloads of 3 years': [
    200,
    (points) => {
      const days = (point) =>
        times(1095, (at) => `${2001 + Math.floor(at / 365)},${1 + (at % 365)},${value(point + at)}`);
      const header = (point) => `Latitude: ${30 + point / 200}  Longitude: -90\nDaymet\nyear,yday,tmax (deg c)`;
      const files = times(points, (point) => saved(`daymet_farm${point}.csv`, header(point), days(point)));
      return table('--yields', yieldsOf(points, 3), '--predictors', files, '--season', '04-01:09-30');
    },
  ],
  'table, trials of 500 plots with 8 flights': [
    10,
    (trials) => {
      const plots = (trial) =>
        times(500, (plot) => `site${trial},2020,${plot + 1},${harvest(trial + plot)},v${plot % 90}`);
      const book = saved('book.csv', 'trial,year,plot,yield,variety', times(trials, plots));
      const flights = times(trials * 8, (at) =>
        saved(
          `site${at >> 3}_${dayIn(2020, 150 + 9 * (at % 8))}.csv`,
          'plot,red,nir',
          times(500, (plot) => `${plot + 1},${value(plot + at)},${value(plot * at)}`),
        ),
      );
      return table('--yields', book, '--predictors', flights);
    },
  ],
};

for (const [name, [usual, run]] of Object.entries(JOBS)) {
  const size = Math.max(2, Math.round(usual * SCALE));
  const [small, large] = [await run(size), await run(10 * size)];
  show(`${name}: ${10 * size}`, large.seconds, 's');
  show('  peak memory', large.megabytes, 'MB');
  show(`  time against ${size}`, large.seconds / small.seconds, '×', { atMost: 12 });
  show(`  memory against ${size}`, large.megabytes / small.megabytes, '×', { atMost: 10 });
}
