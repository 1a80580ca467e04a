export { type ReadOptions, readTable } from '../commands/read-table.ts';
