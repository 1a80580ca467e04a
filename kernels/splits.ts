// Three searches for a node's split, which maximise (Σ_left w·(y − ȳ))² / (W_left · W_right) times the column's
// priority. A priority is 0 for a column left out of this node, and otherwise a hair over 1, to break ties at random.
import { firstCounters, fma, nextCounters, splat, uniform } from './lanes';

/** The node being split, and the best split found. */
@unmanaged
export class Search {
  /** Predictors row by row, and the bytes in a row. */
  x: usize;
  stride: usize;
  /** The node's rows (i32), and for each the four floats w·(y − ȳ), w, 1, 0. */
  rows: usize;
  moments: usize;
  count: i32;
  weight: f32;
  leaf: i32;
  priorities: usize;
  gain: f32;
  column: i32;
  threshold: f32;
}

/** Rounding leaves a sliver of weight on an empty side. */
const SLIVER: f32 = 1e-6;
export const FEW_ROWS = 16;
const COLUMN_VALUES = memory.data(FEW_ROWS * 16, 16);
const HISTOGRAM = memory.data(256 * 16, 64);
const OCCUPIED = memory.data(256, 16);
const LANES = memory.data(32, 16);

/** The gains of four splits, 0 where a side is too small. */
// @inline
function gains(search: Search, sum: v128, weight: v128, count: v128): v128 {
  const rest = f32x4.sub(splat(search.weight), weight);
  const leaf = i32x4.splat(search.leaf);
  const roomy = v128.and(i32x4.ge_s(count, leaf), i32x4.ge_s(i32x4.sub(i32x4.splat(search.count), count), leaf));
  const sound = v128.and(roomy, f32x4.gt(rest, splat(search.weight * SLIVER)));
  return v128.and(f32x4.div(f32x4.mul(sum, sum), f32x4.mul(weight, rest)), sound);
}

// @inline
function keepBest(search: Search, at: usize, gain: v128, thresholds: v128): void {
  const ranked = f32x4.mul(gain, v128.load(search.priorities + at));
  if (!v128.any_true(f32x4.gt(ranked, splat(search.gain)))) return;
  v128.store(LANES, ranked);
  v128.store(LANES, thresholds, 16);
  for (let lane: usize = 0; lane < 16; lane += 4) {
    if (load<f32>(LANES + lane) > search.gain) {
      search.gain = load<f32>(LANES + lane);
      search.column = <i32>((at + lane) >> 2);
      search.threshold = load<f32>(LANES + lane, 16);
    }
  }
}

// @inline
function rowOf(search: Search, member: i32): usize {
  return search.x + load<u32>(search.rows + member * 4) * search.stride;
}

/** Halfway between two neighbouring values, or the lower one where no float lies between. */
// @inline
function between(low: f32, high: f32): f32 {
  const middle = low / 2 + high / 2;
  return middle < high ? middle : low;
}

/** For a node of few rows: tries each row's value as the threshold, four columns at a time, with no sorting. */
export function searchPairs(search: Search): void {
  const count = search.count;
  const moments = search.moments;
  for (let at: usize = 0; at < search.stride; at += 16) {
    for (let member = 0; member < count; member++) {
      v128.store(COLUMN_VALUES + member * 16, v128.load(rowOf(search, member) + at));
    }
    let best = splat(0);
    let bestThresholds = splat(0);
    for (let candidate = 0; candidate < count; candidate++) {
      const thresholds = v128.load(COLUMN_VALUES + candidate * 16);
      let sum = splat(0);
      let weight = splat(0);
      let left = splat(0);
      for (let member: usize = 0; member < <usize>count * 16; member += 16) {
        const goesLeft = f32x4.le(v128.load(COLUMN_VALUES + member), thresholds);
        sum = f32x4.add(sum, v128.and(goesLeft, v128.load32_splat(moments + member)));
        weight = f32x4.add(weight, v128.and(goesLeft, v128.load32_splat(moments + member, 4)));
        left = i32x4.sub(left, goesLeft);
      }
      const gain = gains(search, sum, weight, left);
      bestThresholds = v128.bitselect(thresholds, bestThresholds, f32x4.gt(gain, best));
      best = f32x4.pmax(best, gain);
    }
    keepBest(search, at, best, bestThresholds);
  }
  if (search.column < 0) return;
  let next: f32 = Infinity;
  for (let member = 0; member < count; member++) {
    const value = load<f32>(rowOf(search, member) + search.column * 4);
    next = select(value, next, <bool>(<i32>(value > search.threshold) & <i32>(value < next)));
  }
  search.threshold = between(search.threshold, next);
}

// @inline
function occupiedBins(first: usize): u64 {
  const at = OCCUPIED + first;
  const low = i8x16.bitmask(v128.load(at)) | (i8x16.bitmask(v128.load(at, 16)) << 16);
  const high = i8x16.bitmask(v128.load(at, 32)) | (i8x16.bitmask(v128.load(at, 48)) << 16);
  v128.store(at, splat(0));
  v128.store(at, splat(0), 16);
  v128.store(at, splat(0), 32);
  v128.store(at, splat(0), 48);
  return <u64>(<u32>low) | ((<u64>high) << 32);
}

/**
 * For a larger node: sums its rows into at most 256 bins a column, and visits only the bins that hold any.
 * `bins` is column by column; `edges` holds each bin's least and greatest value.
 */
export function searchBins(search: Search, bins: usize, edges: usize, allRows: i32, columns: i32): void {
  const rows = search.rows;
  const moments = search.moments;
  const total = search.weight;
  const fewest = <f32>search.leaf;
  const most = <f32>(search.count - search.leaf);
  const bytes = <usize>search.count * 4;
  for (let column = 0; column < columns; column++) {
    const priority = load<f32>(search.priorities + column * 4);
    if (priority == 0) continue;
    const binOfRow = bins + column * allRows;
    for (let at: usize = 0; at < bytes; at += 4) {
      const bin = <usize>load<u8>(binOfRow + load<u32>(rows + at));
      v128.store(bin << 4, f32x4.add(v128.load(bin << 4, HISTOGRAM), v128.load(moments + (at << 2))), HISTOGRAM);
      store<u8>(bin, 0xff, OCCUPIED);
    }
    let left = splat(0);
    let bar = search.gain / priority;
    let previous: usize = 0;
    for (let first: usize = 0; first < 256; first += 64) {
      for (let bits = occupiedBins(first); bits != 0; bits &= bits - 1) {
        const bin = first + <usize>ctz(bits);
        const sum = f32x4.extract_lane(left, 0);
        const weight = f32x4.extract_lane(left, 1);
        const spread = weight * (total - weight);
        if (sum * sum > bar * spread) {
          const count = f32x4.extract_lane(left, 2);
          if (count >= fewest && count <= most && total - weight > total * SLIVER) {
            const edge = edges + column * 2048;
            bar = (sum * sum) / spread;
            search.gain = bar * priority;
            search.column = column;
            search.threshold = between(load<f32>(edge + previous * 8, 4), load<f32>(edge + bin * 8));
          }
        }
        left = f32x4.add(left, v128.load(bin << 4, HISTOGRAM));
        v128.store(bin << 4, splat(0), HISTOGRAM);
        previous = bin;
      }
    }
  }
}

/** For extra trees: one threshold a column, drawn between its least and greatest value in the node. */
export function searchRandom(search: Search, seed: u32): void {
  const count = search.count;
  const moments = search.moments;
  const rows = search.rows;
  const stride = search.stride;
  let counters = firstCounters(seed);
  for (let at: usize = 0; at < stride; at += 16, counters = nextCounters(counters)) {
    const x = search.x + at;
    let low = splat(Infinity);
    let high = splat(-Infinity);
    for (let member = 0; member < count; member++) {
      const values = v128.load(x + load<u32>(rows + member * 4) * stride);
      low = f32x4.pmin(low, values);
      high = f32x4.pmax(high, values);
    }
    const thresholds = fma(uniform(counters), f32x4.sub(high, low), low);
    let sum = splat(0);
    let weight = splat(0);
    let left = splat(0);
    for (let member = 0; member < count; member++) {
      const goesLeft = f32x4.le(v128.load(x + load<u32>(rows + member * 4) * stride), thresholds);
      sum = f32x4.add(sum, v128.and(goesLeft, v128.load32_splat(moments + member * 16)));
      weight = f32x4.add(weight, v128.and(goesLeft, v128.load32_splat(moments + member * 16, 4)));
      left = i32x4.sub(left, goesLeft);
    }
    keepBest(search, at, gains(search, sum, weight, left), thresholds);
  }
}
