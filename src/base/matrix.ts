import type { Numbers } from './arrays.ts';

/** `count` rows of `width` numbers, row by row. */
export interface Matrix {
  readonly count: number;
  readonly width: number;
  readonly values: Float32Array;
}

export function buildMatrix(count: number, width: number, valueAt: (row: number, column: number) => number): Matrix {
  const values = new Float32Array(count * width);
  for (let row = 0, at = 0; row < count; row++) {
    for (let column = 0; column < width; column++) values[at++] = valueAt(row, column);
  }
  return { count, width, values };
}

export function matrixRows({ width, values }: Matrix, rows: Numbers): Matrix {
  const picked = new Float32Array(rows.length * width);
  for (let row = 0, to = 0; row < rows.length; row++) {
    for (let from = rows[row] * width, end = from + width; from < end; from++) picked[to++] = values[from];
  }
  return { count: rows.length, width, values: picked };
}

export function matrixColumn({ count, width, values }: Matrix, column: number): Float64Array {
  const picked = new Float64Array(count);
  for (let row = 0; row < count; row++) picked[row] = values[row * width + column];
  return picked;
}

export function stackMatrices(top: Matrix, bottom: Matrix): Matrix {
  const values = new Float32Array(top.values.length + bottom.values.length);
  values.set(top.values);
  values.set(bottom.values, top.values.length);
  return { count: top.count + bottom.count, width: top.width, values };
}
