// The one matrix product. Strides are in bytes; the result's columns come in multiples of eight.
import { fma } from './lanes';

const DEPTH_BLOCK = 128;
const COLUMN_BLOCK = 256;
const ROW_BLOCK = 256;
const PACKED_B = memory.data(DEPTH_BLOCK * COLUMN_BLOCK * 4, 64);
const PACKED_A = memory.data((DEPTH_BLOCK * ROW_BLOCK + 1) * 8, 64);
const ROW_ENDS = memory.data(ROW_BLOCK * 4, 64);
const ZEROS = memory.data(COLUMN_BLOCK * 4, 64);

/**
 * C = max(floor, start + A·B). `start` is 0 for none, a bias row (stride 0), or C itself to accumulate.
 * A's two strides let it be transposed. With `sparse`, the zeros of A, which ReLU leaves in plenty, cost nothing.
 */
export function product(
  c: usize,
  cStride: i32,
  a: usize,
  aRowStride: i32,
  aDepthStride: i32,
  b: usize,
  bStride: i32,
  bTransposed: bool,
  rows: i32,
  depth: i32,
  columns: i32,
  start: usize,
  startStride: i32,
  floor: f32,
  sparse: bool,
): void {
  const panel = sparse && columns % 32 == 0 ? 32 : 8;
  for (let column = 0; column < columns; column += COLUMN_BLOCK) {
    const width = min(COLUMN_BLOCK, columns - column);
    for (let k = 0; k < depth; k += DEPTH_BLOCK) {
      const deep = min(DEPTH_BLOCK, depth - k);
      if (bTransposed) packTransposed(b + column * bStride + k * 4, bStride, deep, width, panel);
      else pack(b + k * bStride + column * 4, bStride, deep, width, panel);
      const to = c + column * 4;
      const from = k > 0 ? to : start ? start + column * 4 : ZEROS;
      const fromStride = k > 0 ? cStride : start ? startStride : 0;
      const least: f32 = k + deep == depth ? floor : -Infinity;
      for (let row = 0; row < rows; row += ROW_BLOCK) {
        const block = a + row * aRowStride + k * aDepthStride;
        const count = min(ROW_BLOCK, rows - row);
        const out = to + row * cStride;
        const first = from + row * fromStride;
        if (panel == 32) {
          listNonZeros(block, aRowStride, aDepthStride, count, deep);
          sparseBlock(out, cStride, first, fromStride, count, deep, width, least);
        } else {
          packRows(block, aRowStride, aDepthStride, count, deep);
          denseBlock(out, cStride, first, fromStride, count, deep, width, least);
        }
      }
    }
  }
}

/** Lays B out panel by panel, so that the inner loops read it in order. */
function pack(b: usize, stride: i32, depth: i32, columns: i32, panel: i32): void {
  for (let column = 0; column < columns; column += 8) {
    let from = b + column * 4;
    let to = PACKED_B + ((column & -panel) * depth + (column & (panel - 1))) * 4;
    for (let k = 0; k < depth; k++, from += stride, to += panel * 4) {
      v128.store(to, v128.load(from));
      v128.store(to, v128.load(from, 16), 16);
    }
  }
}

function packTransposed(b: usize, stride: i32, depth: i32, columns: i32, panel: i32): void {
  for (let column = 0; column < columns; column += 4) {
    const to = PACKED_B + ((column & -panel) * depth + (column & (panel - 1))) * 4;
    transposeFour(to, panel * 4, b + column * stride, stride, depth);
  }
}

/** Writes four rows of `length` floats as `length` rows of four. */
function transposeFour(to: usize, toStride: i32, from: usize, stride: i32, length: i32): void {
  let k = 0;
  for (; k + 4 <= length; k += 4, from += 16, to += 4 * toStride) {
    const r0 = v128.load(from);
    const r1 = v128.load(from + stride);
    const r2 = v128.load(from + 2 * stride);
    const r3 = v128.load(from + 3 * stride);
    const low01 = v128.shuffle<f32>(r0, r1, 0, 4, 1, 5);
    const low23 = v128.shuffle<f32>(r2, r3, 0, 4, 1, 5);
    const high01 = v128.shuffle<f32>(r0, r1, 2, 6, 3, 7);
    const high23 = v128.shuffle<f32>(r2, r3, 2, 6, 3, 7);
    v128.store(to, v128.shuffle<f64>(low01, low23, 0, 2));
    v128.store(to + toStride, v128.shuffle<f64>(low01, low23, 1, 3));
    v128.store(to + 2 * toStride, v128.shuffle<f64>(high01, high23, 0, 2));
    v128.store(to + 3 * toStride, v128.shuffle<f64>(high01, high23, 1, 3));
  }
  for (; k < length; k++, from += 4, to += toStride) {
    for (let lane = 0; lane < 4; lane++) store<f32>(to + lane * 4, load<f32>(from + lane * stride));
  }
}

/** Lays A out in tiles of four rows. A short last tile repeats the last row. */
function packRows(a: usize, rowStride: i32, depthStride: i32, rows: i32, depth: i32): void {
  for (let row = 0; row < rows; row += 4) {
    const from = a + row * rowStride;
    const to = PACKED_A + row * depth * 4;
    if (row + 4 > rows) {
      for (let at = 0; at < depth * 4; at++) {
        store<f32>(to + at * 4, load<f32>(from + min(at & 3, rows - row - 1) * rowStride + (at >> 2) * depthStride));
      }
    } else if (depthStride == 4) {
      transposeFour(to, 16, from, rowStride, depth);
    } else {
      for (let k = 0; k < depth; k++) v128.store(to + k * 16, v128.load(from + k * depthStride));
    }
  }
}

function denseBlock(
  c: usize,
  cStride: i32,
  start: usize,
  stride: i32,
  rows: i32,
  depth: i32,
  columns: i32,
  floor: f32,
): void {
  for (let row = 0; row < rows; row += 4) {
    const row1 = min(row + 1, rows - 1);
    const row2 = min(row + 2, rows - 1);
    const row3 = min(row + 3, rows - 1);
    const tile = PACKED_A + row * depth * 4;
    const end = tile + depth * 16;
    let b = PACKED_B;
    for (let column: usize = 0; column < <usize>columns * 4; column += 32) {
      let c00 = v128.load(start + row * stride + column);
      let c01 = v128.load(start + row * stride + column, 16);
      let c10 = v128.load(start + row1 * stride + column);
      let c11 = v128.load(start + row1 * stride + column, 16);
      let c20 = v128.load(start + row2 * stride + column);
      let c21 = v128.load(start + row2 * stride + column, 16);
      let c30 = v128.load(start + row3 * stride + column);
      let c31 = v128.load(start + row3 * stride + column, 16);
      let a = tile;
      do {
        const b0 = v128.load(b);
        const b1 = v128.load(b, 16);
        let x = v128.load32_splat(a);
        c00 = fma(x, b0, c00);
        c01 = fma(x, b1, c01);
        x = v128.load32_splat(a, 4);
        c10 = fma(x, b0, c10);
        c11 = fma(x, b1, c11);
        x = v128.load32_splat(a, 8);
        c20 = fma(x, b0, c20);
        c21 = fma(x, b1, c21);
        x = v128.load32_splat(a, 12);
        c30 = fma(x, b0, c30);
        c31 = fma(x, b1, c31);
        a += 16;
        b += 32;
      } while (a < end);
      storeEight(c + row * cStride + column, c00, c01, floor);
      storeEight(c + row1 * cStride + column, c10, c11, floor);
      storeEight(c + row2 * cStride + column, c20, c21, floor);
      storeEight(c + row3 * cStride + column, c30, c31, floor);
    }
  }
}

// @inline
function storeEight(to: usize, low: v128, high: v128, floor: f32): void {
  v128.store(to, f32x4.pmax(low, f32x4.splat(floor)));
  v128.store(to, f32x4.pmax(high, f32x4.splat(floor)), 16);
}

/** Lists each row's non-zero values, each with the offset of its row in a panel of B. */
function listNonZeros(a: usize, rowStride: i32, depthStride: i32, rows: i32, depth: i32): void {
  let to = PACKED_A;
  for (let row = 0; row < rows; row++) {
    let from = a + row * rowStride;
    for (let offset = 0; offset < depth * 128; offset += 128, from += depthStride) {
      const bits = load<u32>(from);
      store<u32>(to, bits);
      store<u32>(to, offset, 4);
      to += (<usize>(bits != 0)) << 3;
    }
    store<usize>(ROW_ENDS + row * 4, to);
  }
}

function sparseBlock(
  c: usize,
  cStride: i32,
  start: usize,
  stride: i32,
  rows: i32,
  depth: i32,
  columns: i32,
  floor: f32,
): void {
  for (let column = 0; column < columns; column += 32) {
    const panel = PACKED_B + column * depth * 4;
    let entry = PACKED_A;
    for (let row = 0; row < rows; row++) {
      const from = start + row * stride + column * 4;
      let c0 = v128.load(from);
      let c1 = v128.load(from, 16);
      let c2 = v128.load(from, 32);
      let c3 = v128.load(from, 48);
      let c4 = v128.load(from, 64);
      let c5 = v128.load(from, 80);
      let c6 = v128.load(from, 96);
      let c7 = v128.load(from, 112);
      for (const end = load<usize>(ROW_ENDS + row * 4); entry < end; entry += 8) {
        const x = v128.load32_splat(entry);
        const b = panel + load<u32>(entry, 4);
        c0 = fma(x, v128.load(b), c0);
        c1 = fma(x, v128.load(b, 16), c1);
        c2 = fma(x, v128.load(b, 32), c2);
        c3 = fma(x, v128.load(b, 48), c3);
        // Never taken. V8 makes all of a block's loads before its sums, and eight of each would not fit the registers.
        if (b == 0) break;
        c4 = fma(x, v128.load(b, 64), c4);
        c5 = fma(x, v128.load(b, 80), c5);
        c6 = fma(x, v128.load(b, 96), c6);
        c7 = fma(x, v128.load(b, 112), c7);
      }
      const to = c + row * cStride + column * 4;
      storeEight(to, c0, c1, floor);
      storeEight(to + 32, c2, c3, floor);
      storeEight(to + 64, c4, c5, floor);
      storeEight(to + 96, c6, c7, floor);
    }
  }
}
