// One time step of an LSTM for a batch. A row of `gates` holds i, f, c̃ and o, each `bytes` long.
import { exp, fma, splat } from './lanes';

// @inline
function sigmoid(x: v128): v128 {
  return f32x4.div(splat(1), f32x4.add(splat(1), exp(f32x4.neg(x))));
}

// @inline
function tanh(x: v128): v128 {
  return fma(sigmoid(f32x4.add(x, x)), splat(2), splat(-1));
}

/** c = σ(f)·c′ + σ(i)·tanh(c̃);  h = σ(o)·tanh(c). Leaves the activated gates and tanh(c) for the backward pass. */
export function lstmForward(
  gates: usize,
  before: usize,
  cell: usize,
  squashed: usize,
  h: usize,
  hStride: i32,
  rows: i32,
  bytes: usize,
): void {
  for (let row = 0; row < rows; row++) {
    for (let at: usize = 0; at < bytes; at += 16) {
      const gate = gates + at;
      const i = sigmoid(v128.load(gate));
      const f = sigmoid(v128.load(gate + bytes));
      const g = tanh(v128.load(gate + 2 * bytes));
      v128.store(gate, i);
      v128.store(gate + bytes, f);
      v128.store(gate + 2 * bytes, g);
      v128.store(cell + at, fma(f, v128.load(before + at), f32x4.mul(i, g)));
    }
    // A second pass, so that tanh(c) does not wait on the gates of the same unit.
    for (let at: usize = 0; at < bytes; at += 16) {
      const o = sigmoid(v128.load(gates + 3 * bytes + at));
      const t = tanh(v128.load(cell + at));
      v128.store(gates + 3 * bytes + at, o);
      v128.store(squashed + at, t);
      v128.store(h + at, f32x4.mul(o, t));
    }
    gates += 4 * bytes;
    before += bytes;
    cell += bytes;
    squashed += bytes;
    h += hStride;
  }
}

/** x·(1 − x), the slope of a sigmoid at the value x. */
// @inline
function sigmoidSlope(x: v128): v128 {
  return f32x4.relaxed_nmadd(x, x, x);
}

/** 1 − x², the slope of tanh at the value x. */
// @inline
function tanhSlope(x: v128): v128 {
  return f32x4.relaxed_nmadd(x, x, splat(1));
}

/** Replaces the gates by the gradients before their activations, and `dCell` by that of the step before. */
export function lstmBackward(
  gates: usize,
  before: usize,
  squashed: usize,
  dCell: usize,
  dH: usize,
  hStride: i32,
  rows: i32,
  bytes: usize,
): void {
  for (let row = 0; row < rows; row++) {
    for (let at: usize = 0; at < bytes; at += 16) {
      const gate = gates + at;
      const i = v128.load(gate);
      const f = v128.load(gate + bytes);
      const g = v128.load(gate + 2 * bytes);
      const o = v128.load(gate + 3 * bytes);
      const t = v128.load(squashed + at);
      const dh = v128.load(dH + at);
      const dc = fma(f32x4.mul(dh, o), tanhSlope(t), v128.load(dCell + at));
      v128.store(gate, f32x4.mul(f32x4.mul(dc, g), sigmoidSlope(i)));
      v128.store(gate + bytes, f32x4.mul(f32x4.mul(dc, v128.load(before + at)), sigmoidSlope(f)));
      v128.store(gate + 2 * bytes, f32x4.mul(f32x4.mul(dc, i), tanhSlope(g)));
      v128.store(gate + 3 * bytes, f32x4.mul(f32x4.mul(dh, t), sigmoidSlope(o)));
      v128.store(dCell + at, f32x4.mul(dc, f));
    }
    gates += 4 * bytes;
    before += bytes;
    squashed += bytes;
    dCell += bytes;
    dH += hStride;
  }
}
