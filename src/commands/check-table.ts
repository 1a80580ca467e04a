// A table made by the caller has passed no reader, so it gets the checks that the models rely on.
import { z } from 'zod';
import { InputError } from '../base/errors.ts';
import { regionKeys } from '../table/rows.ts';
import type { Table } from '../table/table.ts';
import { YIELD_UNITS } from '../table/units.ts';

const texts = z.array(z.string());
const doubles = z.instanceof(Float64Array);
const schema = z.object({
  count: z.int().min(1),
  region: texts,
  year: z.instanceof(Int32Array),
  domain: texts,
  lat: doubles,
  lon: doubles,
  predictors: texts,
  values: z.instanceof(Float32Array),
  yield: doubles,
  unit: z.object({ name: z.enum(YIELD_UNITS), tonnesPerHectare: z.number().positive().nullable() }),
  area: doubles,
  production: doubles,
  carried: z.array(z.object({ name: z.string(), values: texts })),
});

const MEASURES = ['yield', 'area', 'production'] as const;
const fault = (field: string, message: string): InputError => new InputError(`The table's ${field}: ${message}.`);

function checkShape(table: Table): void {
  const [issue] = schema.safeParse(table).error?.issues ?? [];
  if (issue?.path.length === 0) throw new InputError('The input must be a path, an array of paths, or a Table.');
  if (issue) throw fault(issue.path.join('.'), issue.message);
  const { count, predictors, values } = table;
  const own = (['region', 'year', 'domain', 'lat', 'lon', ...MEASURES] as const).map((name) => ({
    name,
    values: table[name],
  }));
  const odd = [...own, ...table.carried].find((column) => column.values.length !== count);
  if (odd) throw fault(odd.name, `it has ${odd.values.length} entries, and count is ${count}`);
  if (values.length !== count * predictors.length)
    throw fault('values', `it has ${values.length} entries, for ${count} rows of ${predictors.length} predictors`);
  const twice = predictors.find((name, at) => predictors.indexOf(name) !== at);
  if (twice !== undefined) throw fault('predictors', `${twice} is there twice`);
}

export function checkTable(table: Table): Table {
  checkShape(table);
  const { predictors, values } = table;
  const place = (row: number): string => `${table.region[row]} in ${table.year[row]} (row ${row})`;
  for (const name of MEASURES) {
    const row = table[name].findIndex((value) => value < 0 || value === Number.POSITIVE_INFINITY);
    if (row >= 0) throw fault(name, `${place(row)} has ${table[name][row]}. Use NaN where it is unknown`);
  }
  const at = values.findIndex((value) => Math.abs(value) === Number.POSITIVE_INFINITY);
  if (at >= 0) {
    const message = `${place(Math.floor(at / predictors.length))} has ${values[at]}. Use NaN where it is unknown`;
    throw fault(predictors[at % predictors.length], message);
  }
  const seen = new Set<string>();
  for (const [row, region] of regionKeys(table).entries()) {
    const key = `${table.year[row]} ${region}`;
    if (seen.has(key)) throw fault('region', `${place(row)} is a duplicate. Keep one row for each region and year`);
    seen.add(key);
  }
  return table;
}
