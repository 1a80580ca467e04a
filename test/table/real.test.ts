import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { saved, times } from '../formats/files.ts';
import { cli, scratch } from '../support/cli.ts';
import { expectClose } from '../support/numbers.ts';
import { describeReal, realData } from '../support/real-data.ts';
import { build, csvRows, DAY, expectRefusal, seriesOf } from './build.ts';

const raw = (folder: string, pattern: RegExp) =>
  readdirSync(realData(`raw/${folder}`))
    .filter((name) => pattern.test(name))
    .map((name) => realData(`raw/${folder}/${name}`));
const byKey = (rows) => new Map<string, Record<string, string>>(rows.map((row) => [`${row.region} ${row.year}`, row]));

describeReal('tables from real downloads', () => {
  it('rebuilds the MODIS corn table from NASS and Earth Engine, and forecasts its blank rows', async () => {
    const { rows, out } = await build({
      yields: raw('nass', /^corn_/),
      predictors: raw('earth-engine', /^corn_belt/),
      regions: [realData('raw/us-county-regions.csv')],
      season: '097:272',
      step: '16d',
    });
    const [ours, expected] = [byKey(rows), csvRows(realData('tables/corn-modis.csv'))];
    expect([expected.length, rows.length, rows.filter((row) => row.yield === '').length]).toEqual([3219, 4102, 883]);
    const values = (row) => [...seriesOf(row, 'ndvi'), ...seriesOf(row, 'evi')];
    for (const [key, row] of byKey(expected)) {
      const own = ours.get(key) ?? {};
      expectClose(values(own), values(row), 1e-4);
      expectClose([Number(own.yield)], [Number(row.yield)], ['2019', '2021'].includes(row.year) ? 0.15 : 0.001);
      expect(own.domain).toBe({ GP: 'Great Plains', ETF: 'Eastern Temperate Forests' }[row.domain]);
    }
    const folder = scratch();
    const run = await cli(['forecast', out, '--method', 'trend', '--out', folder]);
    expect(run.status, run.stderr).toBe(0);
    const predicted = csvRows(join(folder, 'predictions.csv')).map((row) => Number(row.predicted));
    expect(predicted.filter((value) => value > 5 && value < 18).length).toBe(883);
  });

  it("gives CY-Bench's October to June as a day-by-day calculation does", async () => {
    const { rows, notes } = await build({
      yields: raw('cybench', /^yield/),
      predictors: raw('cybench', /^(ndvi|fpar)/),
      preset: 'paper-b',
    });
    let compared = 0;
    for (const variable of ['ndvi', 'fpar']) {
      const months = new Map<string, number[]>();
      for (const { adm_id, date, [variable]: text } of raw('cybench', new RegExp(`^${variable}`)).flatMap(csvRows)) {
        if (text === '' || (variable === 'ndvi' && Number(text) === 0)) continue;
        const first = new Date(date.replace(/(....)(..)/, '$1-$2-'));
        // NDVI lasts 8 days, within its year. FPAR lasts 10 days, or from the 21st to the month's end.
        for (let offset = 0; offset < (variable === 'ndvi' ? 8 : date.endsWith('21') ? 11 : 10); offset++) {
          const day = new Date(first.getTime() + offset * DAY);
          const month = day.getUTCMonth();
          if (month !== first.getUTCMonth() && (variable === 'fpar' || month === 0)) break;
          const key = `${adm_id} ${day.getUTCFullYear() + (month >= 9 ? 1 : 0)} ${(month + 3) % 12}`;
          if (!months.has(key)) months.set(key, []);
          months.get(key)?.push(variable === 'ndvi' ? (Number(text) - 50) / 200 : Number(text));
        }
      }
      for (const row of rows) {
        const days = times(9, (period) => months.get(`${row.region} ${row.year} ${period}`) ?? []);
        if (days.some((values) => values.length === 0)) continue;
        const means = days.map((values) => values.reduce((sum, value) => sum + value) / values.length);
        expectClose(seriesOf(row, variable), means, variable === 'ndvi' ? 1e-6 : 1e-4);
        compared++;
      }
    }
    expect(compared).toBeGreaterThan(0.95 * 2 * rows.length);
    const ours = byKey(rows);
    const wrong = raw('cybench', /^yield/)
      .flatMap(csvRows)
      .filter(
        (row) => Math.abs(Number(ours.get(`${row.adm_id} ${row.harvest_year}`)?.yield) - Number(row.yield)) > 1e-5,
      );
    expect(wrong.map((row) => row.yield)).toEqual(['33.696']);
    expect(notes).toMatch(/implausible yield: ES241 in 2004/);
  });

  it("joins the Masbasis flights to their own trial's yields and varieties", async () => {
    const flights = raw('plots/nmbu-flights', /csv$/);
    const options = { yields: raw('plots', /^nmbu-yields/), yieldUnit: 'g/m2', datePattern: 'DDMMYY' };
    const { rows, summary } = await build({ ...options, predictors: flights });
    const ours = byKey(rows);
    const book = csvRows(options.yields[0]).filter((row) => row.trial === 'Masbasis' && Number(row.year) <= 2020);
    const found = book.filter((plot) => ours.has(`${plot.Plot_ID} ${plot.year}`));
    expect(found.length).toBe(rows.length);
    for (const plot of found) {
      const own = ours.get(`${plot.Plot_ID} ${plot.year}`);
      expect([own?.domain, own?.name]).toEqual(['Masbasis', plot.Name.trim()]);
      expect(Number(own?.yield)).toBeCloseTo(Math.max(0, Number(plot.GrainYield)) / 100, 5);
    }
    const flight = join(dirname(flights[0]), 'Masbasis_170720.csv');
    const period = summary.variables[0].periods.indexOf('07-17');
    for (const plot of csvRows(flight))
      expect(seriesOf(ours.get(`${plot.Plot_ID} 2020`) ?? {}, 'nir')[period]).toBeCloseTo(Number(plot.NIR), 6);
    const unnamed = saved(readFileSync(flight), 'flight_170720.csv');
    await expectRefusal({ ...options, predictors: [unnamed] }, /the join is ambiguous/);
  });

  it("sums a real Daymet download's rain", async () => {
    const file = realData('geo/daymet/daymet_-86.0_39.6_2000_2002.csv');
    const { rows } = await build({ predictors: [file], season: '03-01:03-31' });
    const days = readFileSync(file, 'utf8')
      .split('\n')
      .map((line) => line.split(',').map(Number));
    const march = days.filter(([year, day]) => year === 2000 && day >= 61 && day <= 91);
    expect(Number(rows[0].prcp_01)).toBeCloseTo(
      march.reduce((sum, day) => sum + day[3], 0),
      3,
    );
  });

  it('takes the final state figure from an export of every item', async () => {
    const [file] = raw('nass', /^kansas/);
    const predictors = [saved('region,year,x\n20,2019,1\n')];
    const { rows } = await build({ yields: [file], predictors, crop: 'winter wheat' });
    const item = 'WHEAT, WINTER - YIELD, MEASURED IN BU / ACRE';
    const final = csvRows(file).find(
      (row) => row.Year === '2019' && row.Period === 'YEAR' && row['Data Item'] === item,
    );
    expect(Number(rows[0].yield)).toBeCloseTo(Number(final?.Value) * 0.06725, 3);
  });
});
