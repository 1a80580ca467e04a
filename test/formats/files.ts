import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/cli.ts';

const folder = scratch();
let count = 0;

/** Writes a file into a scratch folder. */
export function saved(content: string | Uint8Array, name = `file${count++}.csv`) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export const lines = (...rows: (string | string[])[]) => `${rows.flat().join('\n')}\n`;
export const times = <Item>(length: number, make: (at: number) => Item) => Array.from({ length }, (_, at) => make(at));
