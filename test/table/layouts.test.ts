import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lines, saved, times } from '../formats/files.ts';
import { expectClose } from '../support/numbers.ts';
import { build, datesFrom, expectRefusal, longFile, seriesOf } from './build.ts';

describe('layouts of series', () => {
  const SERIES = {
    long: lines('region,date,ndvi', 'a,2020-05-01,0.25', 'a,2020-06-01,0.5'),
    'long, in any order': lines('NDVI_mean,Date,FIPS', '0.5,2020-06-01,a', '0.25,2020-05-01,a'),
    'stored × 10,000': lines('region,date,ndvi', 'a,2020-05-01,2500', 'a,2020-06-01,5000'),
    'year and month': lines('region,year,month,ndvi', 'a,2020,May,0.25', 'a,2020,6,0.5'),
    'year and day': lines('region,year,doy,ndvi', 'a,2020,122,0.25', 'a,2020,153,0.5'),
    spans: lines('region,start,end,ndvi', 'a,2020-05-01,2020-05-31,0.25', 'a,2020-06-01,2020-06-30,0.5'),
    tidy: lines('region,date,variable,value', 'a,2020-05-01,ndvi,0.25', 'a,2020-06-01,ndvi,0.5'),
    wide: lines('region,ndvi_2020-05-01,ndvi_2020-06-01', 'a,0.25,0.5'),
    'wide, from toBands': lines('region,2020_05_01_NDVI,2020_06_01_NDVI', 'a,0.25,0.5'),
    'Earth Engine': lines('system:index,GEOID,NDVI,.geo', '2020_05_01_0,a,0.25,"{""a"":1}"', '2020_06_01_0,a,0.5,'),
    'an AppEEARS area sample': lines(
      'File Name,Dataset,aid,Date,Count,Mean',
      ...['f,_1_km_monthly_NDVI,a,2020-05-01,9,0.25', 'f,_1_km_monthly_NDVI,a,2020-06-01,9,0.5'],
    ),
    'CY-Bench': lines('crop_name,adm_id,date,ndvi', 'wheat,a,20200501,100', 'wheat,a,20200601,150'),
    JSON: JSON.stringify([5, 6].map((month) => ({ region: 'a', date: `2020-0${month}-01`, ndvi: (month - 4) / 4 }))),
  };
  it.each(Object.entries(SERIES))('reads %s', async (_, text) => {
    const { rows } = await build({ predictors: [saved(text)], season: '05-01:06-30' });
    expect(rows).toEqual([{ region: 'a', year: '2020', yield: '', ndvi_01: '0.25', ndvi_02: '0.5' }]);
  });

  it.each(['series.xlsx', 'series.parquet', 'series-timestamps.parquet'])('reads the dates of %s', async (name) => {
    const file = resolve(import.meta.dirname, '../fixtures/tables', name);
    const { rows, summary } = await build({ predictors: [file], step: 'observed' });
    expect([seriesOf(rows[0], 'prcp'), summary.variables[0].periods]).toEqual([
      [1, 2, 4],
      ['02-28', '02-29', '03-01'],
    ]);
  });

  it.each([
    ['25/04/2020', '03/05/2020'],
    ['4/25/20', '5/3/20'],
    ['25.04.2020', '03.05.2020'],
    ['25 Apr 2020', 'May 3, 2020'],
    ['25-Apr-20', '3-May-20'],
    ['2020-04-25T10:30:00Z', '2020/5/3 0:00'],
    ['2020116', 'A2020124'],
    ['43946', '43954'],
    ['1587772800000', '1.588464E12'],
  ])('reads the dates %s and %s', async (...dates) => {
    const { summary } = await build({
      predictors: [
        longFile(
          'x',
          dates.map((date) => `"${date}"`),
          () => 1,
        ),
      ],
    });
    expect([summary.years[0], summary.variables[0].periods]).toEqual([2020, ['04-25', '05-03']]);
  });

  it('refuses dates that could be read two ways, until it is given their pattern', async () => {
    const predictors = [longFile('x', ['03/04/2020', '05/06/2020'], () => 1)];
    await expectRefusal({ predictors }, /row 2, column "date".*ambiguous: 2020-04-03 or 2020-03-04.*DD\/MM\/YYYY/);
    const { summary } = await build({ predictors, datePattern: 'MM/DD/YYYY' });
    expect(summary.variables[0].periods).toEqual(['03-04', '05-06']);
  });

  it('blanks fill values before it scales', async () => {
    const file = longFile('band', datesFrom('2020-05-01', '2020-05-31'), (_, at) => (at === 3 ? -9999 : 15000));
    const options = { variables: { lst: 'band' }, scale: { lst: 0.02 } };
    expect((await build({ predictors: [file], season: '05-01:05-31', ...options })).rows[0].lst_01).toBe('300');
  });

  it('treats a value from too little of its zone as a gap', async () => {
    const values = ['0.2,1', '0.9,0.1', '0.4,0.8'];
    const file = longFile('ndvi,valid', datesFrom('2020-05-01', '2020-05-21', 10), (_, at) => values[at]);
    expectClose(seriesOf((await build({ predictors: [file], minValid: 0.5 })).rows[0], 'ndvi'), [0.2, 0.3, 0.4], 1e-6);
  });

  const farms = [saved(lines('region,year,yield,lat,lon', 'hill,2020,9,39.6,-86', 'vale,2020,8,41,-87'))];
  it("dates Daymet's 365 days of a leap year from 1 January, and makes up for 31 December", async () => {
    const days = times(365, (at) => `2020,${at + 1},1.00,${at === 59 ? 29 : 0}`);
    const titles = ['Latitude: 39.6  Longitude: -86.0', 'All years; all variables; Daymet Software Version 4.0', ''];
    const file = saved(lines(titles, 'year,yday,prcp (mm/day),tmax (deg c)', days));
    const [row] = (await build({ yields: farms, predictors: [file], season: '01-01:12-31' })).rows;
    expect([row.region, row.yield, row.tmax_02, row.tmax_03]).toEqual(['hill', '9', '1', '0']);
    expect(seriesOf(row, 'prcp')).toEqual([31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);
  });

  const power = (...body) =>
    saved(
      lines(
        '-BEGIN HEADER-',
        'NASA/POWER Data',
        'Location: latitude  41.0   longitude -87.0 ',
        '-END HEADER-',
        ...body,
      ),
    );
  it('reads NASA POWER by day and by month', async () => {
    const days = times(30, (at) => `2020,4,${at + 1},${at === 5 ? -999 : 12},2`);
    const options = { yields: farms, season: '04-01:04-30' };
    const [daily] = (await build({ ...options, predictors: [power('YEAR,MO,DY,T2M,PRECTOTCORR', days)] })).rows;
    expect([daily.region, daily.t2m_01, daily.prectotcorr_01]).toEqual(['vale', '12', '60']);
    const header = 'PARAMETER,YEAR,JAN,FEB,MAR,APR,MAY,JUN,JUL,AUG,SEP,OCT,NOV,DEC,ANN';
    const months = ['T2M,2020,1,2,3,12,5,6,7,8,9,10,11,12,7', `PRECTOTCORR,2020,${times(13, () => 2)}`];
    const [monthly] = (await build({ ...options, predictors: [power(header, months)] })).rows;
    expect(monthly).toEqual(daily);
  });

  it('refuses a point that is no known region', () =>
    expectRefusal(
      { yields: [saved(lines('region,year,yield', 'hill,2020,9'))], predictors: [power('YEAR,DOY,T2M', '2020,1,3')] },
      /no region column. Name the file after its region \(such as hill\)/,
    ));

  it("drops AppEEARS's cloudy and fill values, and its quality columns", async () => {
    const layer = 'MOD13Q1_061__250m_16_days';
    const header = `ID,Latitude,Longitude,Date,${layer}_NDVI,${layer}_VI_Quality,${layer}_VI_Quality_MODLAND`;
    const values = ['0.2,2112,0b00', '0.01,2114,0b10', '0.4,2113,0b01', '-3000,65535,0b00', '0.6,2112,0b00'];
    const body = datesFrom('2021-04-07', '2021-06-10', 16).map((date, at) => `f,40,-90,${date},${values[at]}`);
    const { rows, summary } = await build({ predictors: [saved(lines(header, body))], season: '097:176', step: '16d' });
    expect(summary.variables.map(({ name }) => name)).toEqual(['ndvi']);
    expectClose(seriesOf(rows[0], 'ndvi'), [0.2, 0.3, 0.4, 0.5, 0.6], 1e-6);
  });
});

describe('NASS', () => {
  const HEADER = 'Program,Year,Period,Geo Level,State,State ANSI,County,County ANSI,Data Item,Domain,Value';
  const figure = (county, item, value, { program = 'SURVEY', period = 'YEAR', level = 'COUNTY' } = {}) =>
    `${program},2020,${period},${level},ALABAMA,1,X,${county},"${item}",TOTAL,"${value}"`;
  const CORN = 'CORN, GRAIN - YIELD, MEASURED IN BU / ACRE';
  const mixed = saved(
    lines(
      HEADER,
      figure(1, CORN, 150, { period: 'YEAR - AUG FORECAST' }),
      figure(1, CORN, 140, { program: 'CENSUS' }),
      figure(1, CORN, 100),
      figure(1, 'CORN, GRAIN, IRRIGATED - YIELD, MEASURED IN BU / ACRE', 210),
      figure(1, 'CORN, SILAGE - YIELD, MEASURED IN TONS / ACRE', 20),
      figure(1, 'CORN, GRAIN - ACRES HARVESTED', '1,000'),
      figure(1, 'SOYBEANS - YIELD, MEASURED IN BU / ACRE', 50),
      figure(3, 'CORN, GRAIN - ACRES HARVESTED', '2.000'),
      figure(3, CORN, ' (D)'),
      figure('', CORN, 120),
      figure('', CORN, 130, { level: 'STATE' }),
    ),
  );
  const predictors = [saved(lines('fips,year,ndvi', '01001,2020,0.5', '01003,2020,0.6'))];

  // A bushel of corn weighs 56 lb and one of soybeans 60 lb; a short ton weighs 2,000 lb.
  it.each([
    ['corn', 6.2768],
    ['soybean', 3.3626],
    ['irrigated corn', 13.1812],
    ['corn silage', 44.834],
  ])('takes the final county figure for %s', async (crop, expected) => {
    const { rows } = await build({ yields: [mixed], predictors, crop });
    expect(Number(rows[0].yield)).toBeCloseTo(expected, 3);
    expect(rows[1].yield).toBe('');
  });

  it('takes areas too, and says what it passed over', async () => {
    const { rows, notes } = await build({ yields: [mixed], predictors, crop: 'corn' });
    expect(rows.map((row) => row.area)).toEqual(['404.6856', '809.3713']);
    expect(notes).toMatch(/combined counties \(1\).*forecasts.*\(1\).*withheld values \(1\)/);
  });

  it("reads the API's JSON", async () => {
    const record = { state_ansi: '01', county_ansi: '001', year: 2020, short_desc: CORN, Value: '100' };
    const { rows } = await build({ yields: [saved(JSON.stringify({ data: [record] }))], predictors });
    expect(Number(rows[0].yield)).toBeCloseTo(6.2768, 3);
  });

  it('asks which crop', () => expectRefusal({ yields: [mixed], predictors }, /several items.*"SOYBEANS".*--crop/));
});
