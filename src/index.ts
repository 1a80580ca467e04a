import './run/relaxed-simd.ts';

export * from './api/extract.ts';
export * from './api/fetch.ts';
export * from './api/forecast.ts';
export * from './api/table.ts';
export { InputError, RunError } from './base/errors.ts';
export type { Progress } from './base/tasks.ts';
export type { RunOptions } from './run/executor.ts';
export type { Reading, Rows, Table } from './table/table.ts';
export type { YieldUnit, YieldUnitName } from './table/units.ts';
