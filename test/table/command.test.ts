import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lines, saved, times } from '../formats/files.ts';
import { cli, scratch } from '../support/cli.ts';

describe('the command line', () => {
  const series = saved(lines('region,date,b1', '01001,2020-05-01,4000', '01001,2021-05-01,5000'));
  const yields = saved(lines('region,year,yield', '1001,2020,5', '1001,2010,4'));
  const args = ['table', '--yields', yields, '--predictors', series];

  it('writes the table, and says what matched and what did not', async () => {
    const out = join(scratch(), 'table.csv');
    const { status, stdout } = await cli([...args, '--variables', 'ndvi=b1', '--scale', 'ndvi=0.0001', '--out', out]);
    expect(status).toBe(0);
    expect(readFileSync(out, 'utf8')).toMatch(/^region,year,yield,ndvi_01.*\n01001,2020,5,.*0\.4.*\n01001,2021,,0\.5/);
    expect(stdout).toMatch(/1 row with a blank yield.*01001 in 2021.*1 yield without predictors \(01001 in 2010\)/s);
  });

  it('does not write over an input', async () => {
    const before = readFileSync(yields, 'utf8');
    expect((await cli([...args, '--out', yields])).status).toBe(2);
    expect(readFileSync(yields, 'utf8')).toBe(before);
  });

  const tableOf = (ndvi, last = 'z,2021,,0.5') =>
    saved(
      lines(
        'region,year,yield,ndvi',
        times(20, (at) => `r${at},2020,${5 + (at % 7)},${ndvi(at)}`),
        last,
      ),
    );
  const usual = (at) => 0.3 + (at % 5) / 10;
  it.concurrent.each([
    ['a duplicate', [tableOf(usual, 'r3,2020,5,0.5')], /row 22.*r3 in 2020 is a duplicate of row 5/],
    ['text among numbers', [tableOf(usual, 'z,2021,,cloud')], /row 22, column "ndvi": "cloud" is not a number/],
    ['a negative yield', [tableOf(usual, 'z,2021,-1,0.5')], /row 22, column "yield".*negative/],
    ['a copy of the yield', [tableOf((at) => 1000 * (5 + (at % 7)))], /"ndvi".*rescaled copy of the yield/],
    ['tables of two scales', [tableOf(usual), tableOf((at) => 10000 * usual(at))], /ndvi.*scales differ/],
  ])('answers %s with one line and status 2', async (_, files, message) => {
    const out = join(scratch(), 'forecast');
    const { status, stdout, stderr } = await cli(['forecast', ...files, '--method', 'mean', '--out', out]);
    expect([status, stdout, stderr.trim().split('\n').length, existsSync(out)]).toEqual([2, '', 1, false]);
    expect(stderr).toMatch(message);
  });
});
