import { expect } from 'vitest';

/** Null and NaN both mean a blank. The tolerance is relative above 1. */
export function expectClose(actual: ArrayLike<number>, expected: (number | null)[], tolerance = 1e-6) {
  const rounded = Array.from(actual, (value, at) => {
    const wanted = expected[at] ?? Number.NaN;
    return Math.abs(value - wanted) <= tolerance * Math.max(1, Math.abs(wanted)) ? wanted : value;
  });
  expect(rounded).toEqual(expected.map((value) => value ?? Number.NaN));
}
