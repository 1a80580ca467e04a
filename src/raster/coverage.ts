import type { Box } from './grid.ts';
import type { Ring } from './zones/zone.ts';

/**
 * Adds an edge to `steps`, whose running sum along a row is the signed area of each pixel that lies to the right of
 * the edge. Coordinates are relative to the window, and each row has two spare places.
 */
function addEdge(steps: Float64Array, width: number, height: number, x0: number, y0: number, x1: number, y1: number) {
  const sign = y1 < y0 ? 1 : -1;
  const top = Math.max(0, Math.min(y0, y1));
  const bottom = Math.min(height, Math.max(y0, y1));
  if (top >= bottom) return;
  const slope = (x1 - x0) / (y1 - y0);
  for (let row = Math.floor(top); row < bottom; row++) {
    const from = Math.max(top, row);
    const to = Math.min(bottom, row + 1);
    const enters = x0 + (from - y0) * slope;
    const leaves = x0 + (to - y0) * slope;
    const left = Math.min(enters, leaves);
    const right = Math.max(enters, leaves);
    const rise = sign * (to - from);
    const start = row * (width + 2);
    if (left >= width) continue;
    if (right <= 0) {
      steps[start] += rise;
      continue;
    }
    if (left < 0) steps[start] += (rise * -left) / (right - left);
    let x = Math.max(left, 0);
    do {
      const column = Math.floor(x);
      const next = Math.min(column + 1, right);
      const part = right > left ? (rise * (next - x)) / (right - left) : rise;
      const middle = (x + next) / 2 - column;
      steps[start + column] += part * (1 - middle);
      steps[start + column + 1] += part * middle;
      x = next;
    } while (x < right && x < width);
  }
}

/** Likewise, but the running sum is the winding number at each pixel's centre. */
function addCrossings(
  steps: Float64Array,
  width: number,
  height: number,
  x0: number,
  y0: number,
  x1: number,
  y1: number,
) {
  const bottom = Math.min(height, Math.max(y0, y1));
  for (let row = Math.max(0, Math.ceil(Math.min(y0, y1) - 0.5)); row + 0.5 < bottom; row++) {
    const column = Math.floor(x0 + ((row + 0.5 - y0) * (x1 - x0)) / (y1 - y0) + 0.5);
    if (column < width) steps[row * (width + 2) + Math.max(0, column)] += y1 < y0 ? 1 : -1;
  }
}

/** Less than this share of a pixel is rounding error. */
const DUST = 1e-9;

/** Turns a row of steps into shares, closing up the spare places. */
function sumRow(cells: Float64Array, from: number, to: number, width: number): void {
  let sum = 0;
  let share = 0;
  for (let column = 0; column < width; column++) {
    if (cells[from + column] !== 0) {
      sum += cells[from + column];
      share = Math.abs(sum) < DUST ? 0 : Math.min(Math.abs(sum), 1);
    }
    cells[to + column] = share;
  }
}

/** Returns a function that covers windows of pixels with rings. Its result is overwritten by its next call. */
export function rasteriser(pixels: 'exact' | 'centre'): (rings: readonly Ring[], window: Box) => Float64Array {
  const add = pixels === 'exact' ? addEdge : addCrossings;
  let steps = new Float64Array(0);
  // The share of each pixel of the window that the rings cover, row by row. Holes must wind against outlines.
  return (rings, { left, top, right, bottom }) => {
    const [width, height] = [right - left, bottom - top];
    if (steps.length < (width + 2) * height) steps = new Float64Array((width + 2) * height);
    const cells = steps.fill(0, 0, (width + 2) * height);
    for (const ring of rings) {
      for (let at = 0, before = ring.length - 2; at < ring.length; before = at, at += 2)
        add(cells, width, height, ring[before] - left, ring[before + 1] - top, ring[at] - left, ring[at + 1] - top);
    }
    for (let row = 0; row < height; row++) sumRow(cells, row * (width + 2), row * width, width);
    return cells.subarray(0, width * height);
  };
}
