import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe } from 'vitest';

const DATA = resolve(import.meta.dirname, '../../../shared/data');

export const realData = (path: string) => resolve(DATA, path);

/** A suite on real data, which is not part of the project. */
export function describeReal(name: string, suite: () => void) {
  if (existsSync(DATA)) return describe(name, suite);
  console.warn(`Skipped "${name}": there is no real data in ../shared/data.`);
  return describe.skip(name, suite);
}
