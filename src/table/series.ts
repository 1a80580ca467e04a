import { groupPositions } from '../base/arrays.ts';

/** A variable seen in two periods or more: `evi_01`, `evi_02`, … */
export interface Series {
  readonly variable: string;
  /** In season order, each with its position among the predictors. */
  readonly periods: readonly number[];
  readonly columns: readonly number[];
}

export function findSeries(predictors: readonly string[]): Series[] {
  const parts = predictors.map((name) => /^(.+)_(\d{1,3})$/.exec(name));
  const periodOf = (column: number): number => Number(parts[column]?.[2]);
  return [...groupPositions(parts.map((part) => part?.[1]))].flatMap(([variable, found]) => {
    if (variable === undefined || found.length < 2) return [];
    const columns = found.toSorted((a, b) => periodOf(a) - periodOf(b));
    return [{ variable, periods: columns.map(periodOf), columns }];
  });
}
