import { type Scores, score } from '../evaluate/metrics.ts';
import type { ThreadOptions } from '../run/executor.ts';
import { writeFolder } from '../run/files.ts';
import { simulate } from '../simulate/simulate.ts';
import { type ForecastOptions, type ForecastResult, runForecast } from './forecast.ts';
import { tableCsv } from './result-tables.ts';

export interface DemoOptions
  extends ThreadOptions,
    Pick<ForecastOptions, 'method' | 'set' | 'seed' | 'out' | 'report'> {}

export interface DemoResult extends ForecastResult {
  /** The forecast of the last year against its simulated yields. */
  readonly scores: Scores;
}

/** Simulates a source and a drier target, hides the target's yields, and forecasts them. No data are real. */
export async function demo(options: DemoOptions = {}): Promise<DemoResult> {
  const truth = simulate({ seed: options.seed });
  const lastYear = Math.max(...truth.year);
  const hidden = truth.yield.map((value, row) =>
    truth.domain[row] === 'target' || truth.year[row] === lastYear ? Number.NaN : value,
  );
  const result = await runForecast(
    { ...truth, yield: hidden },
    { ...options, target: ['target'], by: 'domain' },
    { truth: truth.yield, options },
  );
  const last = result.predictions.filter(({ year }) => year === lastYear);
  const scores = score(
    last.map(({ predicted }) => predicted),
    last.map(({ row }) => truth.yield[row]),
  );
  const tables = options.out ? writeFolder(options.out, { 'table.csv': tableCsv(truth) }) : [];
  return { ...result, scores, files: [...result.files, ...tables] };
}
