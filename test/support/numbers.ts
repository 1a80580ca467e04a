import { expect } from 'vitest';

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number) {
  expect(actual.length).toBe(expected.length);
  const worst = Array.from(actual).reduce((most, value, at) => Math.max(most, Math.abs(value - expected[at])), 0);
  expect(worst).toBeLessThanOrEqual(tolerance);
}

export function rmse(predicted: ArrayLike<number>, actual: ArrayLike<number>) {
  return Math.sqrt(
    Array.from(predicted).reduce((sum, value, at) => sum + (value - actual[at]) ** 2, 0) / actual.length,
  );
}
