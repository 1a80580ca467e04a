import type { YieldUnit } from './units.ts';

/** Three significant digits, with the unit where it is known. */
export function formatYield(value: number, unit: YieldUnit): string {
  const figure = value.toLocaleString('en-US', { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
  return unit.name === 'unknown' ? figure : `${figure} ${unit.name}`;
}
