export { type ReadOptions, readTable } from '../commands/read-table.ts';
export { type TableSummary, table } from '../commands/table.ts';
export type { TableOptions } from '../commands/table-options.ts';
