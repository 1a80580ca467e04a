import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { checkOptions } from '../base/options.ts';
import type { KnownTotal } from '../forecast/anchors.ts';
import { type Forecast, type ForecastRequest, forecastTable } from '../forecast/forecast.ts';
import { type ThreadOptions, withExecutor } from '../run/executor.ts';
import { refuseOverwritingInputs, writeFolder } from '../run/files.ts';
import { encodeModel } from '../store/model-file.ts';
import type { Reading } from '../table/table.ts';
import { filesOf, fitSchema, loadTable, runRecord, type TableInput } from './inputs.ts';
import type { ReadOptions } from './read-table.ts';
import { readKnownTotals } from './read-totals.ts';
import { fields, predictionsCsv, recordsCsv } from './result-tables.ts';

export interface ForecastOptions extends Omit<ForecastRequest, 'knownTotals'>, ReadOptions, ThreadOptions {
  /** A file of `group,year` with `yield` or `production`, or those figures. */
  readonly knownTotals?: string | readonly KnownTotal[];
  /** The folder to write to. Without it nothing is written. */
  readonly out?: string;
}

export interface ForecastResult extends Forecast {
  readonly reading: Reading;
  /** The paths written. */
  readonly files: readonly string[];
}

const figure = z.union([z.number().min(0), z.nan()]).optional();
const schema = fitSchema.extend({
  method: z.string().optional(),
  knownTotals: z
    .union([z.string(), z.array(z.object({ group: z.string(), year: z.int(), yield: figure, production: figure }))])
    .optional(),
  by: z.string().optional(),
  rankBy: z.string().optional(),
});

const OUTPUTS = ['predictions.csv', 'model.ybm', 'run.json', 'totals.csv', 'ranking.csv'] as const;
type Outputs = Partial<Record<(typeof OUTPUTS)[number], string>>;

/** What `run.json` and `--json` say of a forecast. */
export function describeForecast({ model, diagnostics, counts, notes, verdict, coverage }: Forecast): object {
  const { method, settings, unit, predictors, calibration } = model;
  return {
    method,
    settings,
    unit: unit.name,
    predictors,
    choices: diagnostics.choices,
    counts,
    notes,
    verdict,
    calibration,
    coverage,
  };
}

function outputsOf(result: Forecast, options: ForecastOptions, reading: Reading): Outputs {
  const { totals, ranking } = result;
  return {
    'predictions.csv': predictionsCsv(result.problem.table, result.predictions),
    'model.ybm': encodeModel(result.model),
    'run.json': runRecord('forecast', options, reading, describeForecast(result)),
    'totals.csv':
      totals &&
      recordsCsv(
        totals,
        fields(
          'group',
          'year',
          'yield',
          'lower',
          'upper',
          'area',
          'production',
          'productionLower',
          'productionUpper',
          'measured',
          'predicted',
        ),
      ),
    'ranking.csv':
      ranking &&
      recordsCsv(ranking, fields('rank', 'name', 'mean', 'adjusted', 'measured', 'pseudoLabelled', 'predicted')),
  };
}

/** Predicts each row with a blank yield from each row that has one. */
export async function forecast(input: TableInput, options: ForecastOptions = {}): Promise<ForecastResult> {
  const { out, knownTotals: given, ...request } = checkOptions(schema, options);
  const totalsFiles = typeof given === 'string' ? [given] : [];
  if (out)
    refuseOverwritingInputs(
      OUTPUTS.map((name) => join(out, name)),
      [...filesOf(input), ...totalsFiles],
    );
  const { table, reading: read } = await loadTable(input, options, [request.by, request.rankBy]);
  const knownTotals = typeof given === 'string' ? await readKnownTotals(given, options.signal) : given;
  const hashed = totalsFiles.map((name) => ({
    name,
    sha256: createHash('sha256').update(readFileSync(name)).digest('hex'),
    rows: knownTotals?.length ?? 0,
  }));
  const reading = { ...read, files: [...read.files, ...hashed] };
  const result = await withExecutor(options, (executor) => forecastTable(table, { ...request, knownTotals }, executor));
  return { ...result, reading, files: out ? writeFolder(out, outputsOf(result, options, reading)) : [] };
}
