import type { Numbers } from '../../base/arrays.ts';
import { mean } from '../../base/statistics.ts';
import type { YieldUnit } from '../../table/units.ts';

const formats: Intl.NumberFormat[] = [];

/** With thousands marked and a true minus; a dash where there is no number. */
export function decimal(value: number | undefined, digits: number = 0): string {
  if (value === undefined || !Number.isFinite(value)) return '–';
  formats[digits] ??= new Intl.NumberFormat('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return formats[digits]
    .format(value)
    .replace(/^-(?=.*[1-9])/, '−')
    .replace(/^-/, '');
}

export const percent = (share: number): string => `${Number((100 * share).toFixed(1))}%`;

/** How a page writes yields: all to the same decimals, and their errors too. */
export interface Measure {
  readonly unit: string;
  readonly digits: number;
  amount(value: number): string;
  /** Without the unit. */
  bare(value: number | undefined): string;
  interval(bounds: { readonly lower?: number; readonly upper?: number }): string;
  axis(quantity: string): string;
}

export function measureOf({ name }: YieldUnit, yields: Numbers): Measure {
  const typical = mean(Array.from(yields).filter(Number.isFinite));
  const digits = typical > 0 ? Math.min(6, Math.max(0, 2 - Math.floor(Math.log10(typical / 2)))) : 2;
  const unit = name === 'unknown' ? 'table units' : name.replace('m2', 'm²');
  return {
    unit,
    digits,
    amount: (value) => `${decimal(value, digits)} ${unit}`,
    bare: (value) => decimal(value, digits),
    interval: ({ lower, upper }) =>
      lower === undefined ? '–' : `${decimal(lower, digits)} to ${decimal(upper, digits)}`,
    axis: (quantity) => `${quantity} (${unit})`,
  };
}
