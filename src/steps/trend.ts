// The yield trend, removed before fitting and added back after. It is estimated within regions, so that a changing
// set of regions is not read as a trend, and jointly with the predictors' anomalies, so that a run of good years is not.
import { distinctSorted, groupPositions, range, tabulate } from '../base/arrays.ts';
import { cholesky, solve } from '../base/cholesky.ts';
import { buildMatrix, type Matrix } from '../base/matrix.ts';
import { mean } from '../base/statistics.ts';
import { type Labelled, regionKeys } from '../table/rows.ts';
import { addGram } from '../wasm/algebra.ts';
import { columnMoments, standardised } from './moments.ts';
import { labelledRows, type Training } from './training.ts';

export interface TrendStep {
  readonly type: 'trend';
  /** Yield a year. */
  readonly slope: number;
  /** The year at which nothing is added. */
  readonly origin: number;
}

/** Takes `share(size)` of each group's mean from its rows, in place. */
function centreGroups(x: Matrix, groups: Iterable<number[]>, share: (size: number) => number): void {
  for (const rows of groups) {
    const { means } = columnMoments(x, rows);
    const part = share(rows.length);
    for (const row of rows) for (let at = 0; at < x.width; at++) x.values[row * x.width + at] -= part * means[at];
  }
}

/** The least-squares slope within regions, with no predictors; 0 with under three years. */
export function plainSlope(rows: Labelled): number {
  if (distinctSorted(rows.year).length < 3) return 0;
  let [cross, square] = [0, 0];
  for (const history of groupPositions(regionKeys(rows)).values()) {
    const middle = mean(history.map((row) => rows.year[row]));
    for (const row of history) {
      cross += (rows.year[row] - middle) * (rows.yield[row] - rows.yield[history[0]]);
      square += (rows.year[row] - middle) ** 2;
    }
  }
  return square > 0 ? cross / square : 0;
}

export const TUNE = { shock: 0, ridge: 0.01, priorMean: 0.01, priorSd: 0.01 };

export function jointSlope(rows: Labelled): number {
  const years = groupPositions(rows.year);
  const histories = [...groupPositions(regionKeys(rows)).values()];
  const level = mean(rows.yield);
  if (years.size < 3 || histories.length === rows.count || level <= 0) return 0;
  const predictors = rows.predictors.length;
  const [yearAt, yieldAt, width] = [predictors, predictors + 1, predictors + 2];
  const x = buildMatrix(rows.count, width, (row, column) => {
    if (column < predictors) return rows.values[row * predictors + column];
    return column === yearAt ? rows.year[row] - rows.year[0] : rows.yield[row] / level;
  });
  const overall = columnMoments(x).deviations;
  centreGroups(x, histories, () => 1);
  const within = columnMoments(x).deviations.map((spread, at) => (spread > 1e-3 * overall[at] ? spread : 0));
  if (within[yieldAt] === 0) return 0;
  const z = buildMatrix(rows.count, width, (row, at) => {
    const value = x.values[row * width + at];
    return at < predictors ? standardised(value, 0, within[at]) : value;
  });
  const yearMeans = [...years.values()].map((members) => columnMoments(z, members).means);
  centreGroups(z, years.values(), (size) => 1 - 1 / Math.sqrt(1 + TUNE.shock * size));
  const gram = addGram(new Float64Array(width * width), z);
  const ridge = tabulate(width, (at) => (at < predictors ? TUNE.ridge * rows.count + 1 : 1e-9));
  const square = tabulate((width - 1) ** 2, (at) => gram[Math.floor(at / (width - 1)) * width + (at % (width - 1))]);
  const effects = solve(cholesky(square, width - 1, ridge), gram.subarray(yieldAt * width));
  const shocks = yearMeans.map((means) =>
    range(width - 1).reduce((rest, at) => rest - effects[at] * means[at], means[yieldAt]),
  );
  const shockVariance = shocks.reduce((total, shock) => total + shock ** 2, 0) / (years.size - 2);
  const slopeVariance = shockVariance / (years.size * within[yearAt] ** 2);
  const trust = TUNE.priorSd ** 2 / (TUNE.priorSd ** 2 + slopeVariance);
  return level * (trust * effects[yearAt] + (1 - trust) * TUNE.priorMean);
}

export function trendThrough(rows: Labelled, slope: number): TrendStep {
  return { type: 'trend', slope, origin: rows.year.reduce((latest, year) => Math.max(latest, year)) };
}

export function fitTrend(data: Training): TrendStep {
  const rows = labelledRows(data);
  return trendThrough(rows, jointSlope(rows));
}
