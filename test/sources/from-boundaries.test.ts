import { expect, test } from 'vitest';
import { cli, scratch } from '../support/cli.ts';
import { readCsv, writeBoxes } from './made-up-files.ts';
import { mockNass, NASS_KEY } from './mock-nass.ts';
import { mockPower } from './mock-power.ts';

test('boundaries alone lead through fetch and table to a forecast', async () => {
  const counties = ['17001', '17003', '19001', '19003'].map((id, at) => [id, [at - 94, 41.1, at - 93.9, 41.2]]);
  const cwd = writeBoxes(scratch(), Object.fromEntries(counties));
  const [nass, power] = [await mockNass(), await mockPower((name, { lat }) => (name === 'PRECTOTCORR' ? 2 : lat))];
  for (const line of [
    `fetch nass --crop corn --years 2015-2020 --base-url ${nass.url}/api --cache cache --out corn.csv`,
    `fetch power --zones zones.geojson --years 2015-2021 --base-url ${power.url} --cache cache --out weather.csv`,
    'table --yields corn.csv --areas corn.csv --predictors weather.csv --season 05-01:08-31 --out table.csv',
    'forecast table.csv --method trend --no-report --out forecast',
  ]) {
    const { status, stderr } = await cli(line.split(' '), { cwd, env: { NASS_API_KEY: NASS_KEY } });
    expect(status, stderr).toBe(0);
  }
  const rows = readCsv(cwd, 'table.csv').data;
  expect(rows).toHaveLength(28);
  const row = rows.find(({ region, year }) => region === '19001' && year === '2015');
  expect(row).toMatchObject({ t2m_max_01: '41', prectotcorr_01: '62', prectotcorr_02: '60' });
  // 150 bushels of 56 pounds an acre, on 100,000 acres.
  expect(Number(row.yield)).toBeCloseTo(9.415, 3);
  expect(Number(row.area)).toBeCloseTo(40_468.6, 0);
  expect(readCsv(cwd, 'forecast/predictions.csv').data.map(({ year }) => year)).toEqual(Array(4).fill('2021'));
});
