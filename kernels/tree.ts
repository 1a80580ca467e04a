// The one tree builder, for random forests, extra trees and boosting. A tree is three arrays in preorder: a node's
// column (−1 for a leaf), its threshold or value, and its right child. Its left child is the next node.
import { firstCounters, fma, nextCounters, scramble, splat, uniform } from './lanes';
import { FEW_ROWS, Search, searchBins, searchPairs, searchRandom } from './splits';

const search = changetype<Search>(memory.data(offsetof<Search>(), 16));

let allRows = 0;
let allColumns = 0;
let bins: usize = 0;
let edges: usize = 0;
let members: usize = 0;
let spare: usize = 0;
let pending: usize = 0;

/** A node that waits for its turn. */
@unmanaged
class Pending {
  start: i32;
  end: i32;
  depth: i32;
  seed: u32;
  /** The node whose right child this is, or −1. */
  parent: i32;
}

export function treeWorkBytes(rows: i32, stride: i32): i32 {
  return stride + rows * (16 + 4 + 4) + (rows + 2) * offsetof<Pending>();
}

/** Sets the predictors that trees grow on. Without bins, thresholds are drawn at random: extra trees. */
export function useTreeData(
  x: usize,
  stride: usize,
  rows: i32,
  columns: i32,
  binned: usize,
  binEdges: usize,
  work: usize,
): void {
  search.x = x;
  search.stride = stride;
  search.priorities = work;
  search.moments = work + stride;
  members = search.moments + rows * 16;
  spare = members + rows * 4;
  pending = spare + rows * 4;
  allRows = rows;
  allColumns = columns;
  bins = binned;
  edges = binEdges;
}

// @inline
function derive(seed: u32, branch: u32): u32 {
  return i32x4.extract_lane(scramble(i32x4.splat(seed ^ (branch * 0x9e3779b9))), 0);
}

/** Counts `draws` draws with replacement into `counts`: uniform, or by the running sum of weights (f64) if given. */
export function drawRows(counts: usize, rows: i32, draws: i32, cumulative: usize, seed: u32): void {
  memory.fill(counts, 0, rows * 4);
  for (let draw = 0; draw < draws; draw++) {
    const share = <f64>derive(seed, draw + 1) / 4294967296;
    let row = <i32>(share * rows);
    if (cumulative) {
      const mark = share * load<f64>(cumulative + (rows - 1) * 8);
      row = 0;
      for (let span = rows; span > 1; span -= span >> 1) {
        row += select(span >> 1, 0, load<f64>(cumulative + (row + (span >> 1) - 1) * 8) <= mark);
      }
    }
    store<f32>(counts + row * 4, load<f32>(counts + row * 4) + 1);
  }
}

function findSplit(columnShare: f32, seed: u32): void {
  let counters = firstCounters(seed);
  for (let at: usize = 0; at < search.stride; at += 16, counters = nextCounters(counters)) {
    const draw = uniform(counters);
    v128.store(search.priorities + at, v128.and(fma(draw, splat(1e-4), splat(1)), f32x4.lt(draw, splat(columnShare))));
  }
  if (!bins) searchRandom(search, derive(seed, 3));
  else if (search.count <= FEW_ROWS) searchPairs(search);
  else searchBins(search, bins, edges, allRows, allColumns);
}

/** Fills the search's moments for its rows and returns their mean. Centring keeps single precision enough. */
function describeNode(y: usize, weights: usize): f32 {
  const rows = search.rows;
  let sum: f64 = 0;
  let total: f64 = 0;
  for (let member = 0; member < search.count; member++) {
    const at = load<u32>(rows + member * 4) * 4;
    total += load<f32>(weights + at);
    sum += <f64>load<f32>(weights + at) * load<f32>(y + at);
  }
  const mean = <f32>(sum / total);
  search.weight = <f32>total;
  if (search.count < 2 * search.leaf) return mean;
  for (let member = 0; member < search.count; member++) {
    const at = load<u32>(rows + member * 4) * 4;
    const weight = load<f32>(weights + at);
    v128.store(search.moments + member * 16, f32x4(weight * (load<f32>(y + at) - mean), weight, 1, 0));
  }
  return mean;
}

/** Puts the rows that go left first, keeping their order, and returns how many they are. */
function partition(): i32 {
  const rows = search.rows;
  const values = search.x + search.column * 4;
  const stride = search.stride;
  const threshold = search.threshold;
  let left = 0;
  let right = 0;
  for (let member = 0; member < search.count; member++) {
    const row = load<u32>(rows + member * 4);
    const goesLeft = <i32>(load<f32>(values + row * stride) <= threshold);
    store<u32>(rows + left * 4, row);
    store<u32>(spare + right * 4, row);
    left += goesLeft;
    right += 1 - goesLeft;
  }
  for (let at = 0; at < right; at++) store<u32>(rows + (left + at) * 4, load<u32>(spare + at * 4));
  return left;
}

// @inline
function setPending(slot: i32, start: i32, end: i32, depth: i32, seed: u32, parent: i32): void {
  const node = changetype<Pending>(pending + slot * offsetof<Pending>());
  node.start = start;
  node.end = end;
  node.depth = depth;
  node.seed = seed;
  node.parent = parent;
}

/**
 * Grows a tree on the rows of positive weight, and returns its number of nodes. With `follow`, a row of predictors,
 * only the branch which that row takes is grown: the last node is its leaf, as in the whole tree.
 */
export function growTree(
  y: usize,
  weights: usize,
  leaf: i32,
  split: i32,
  maxDepth: i32,
  columnShare: f32,
  seed: u32,
  follow: usize,
  outColumn: usize,
  outValue: usize,
  outRight: usize,
): i32 {
  let used = 0;
  for (let row = 0; row < allRows; row++) {
    store<i32>(members + used * 4, row);
    used += <i32>(load<f32>(weights + row * 4) > 0);
  }
  search.leaf = leaf;
  setPending(0, 0, used, 0, seed, -1);
  let nodes = 0;
  for (let waiting = 1; waiting > 0; nodes++) {
    const node = changetype<Pending>(pending + --waiting * offsetof<Pending>());
    const start = node.start;
    const end = node.end;
    const depth = node.depth;
    const nodeSeed = node.seed;
    if (node.parent >= 0) store<i32>(outRight + node.parent * 4, nodes);
    search.rows = members + start * 4;
    search.count = end - start;
    search.column = -1;
    search.gain = 0;
    const mean = describeNode(y, weights);
    if (search.count >= max(split, 2 * leaf) && depth < maxDepth) {
      findSplit(columnShare, nodeSeed);
      if (search.column < 0 && columnShare < 1) findSplit(1, nodeSeed);
    }
    store<i16>(outColumn + nodes * 2, search.column);
    store<f32>(outValue + nodes * 4, search.column < 0 ? mean : search.threshold);
    store<i32>(outRight + nodes * 4, 0);
    if (search.column < 0) continue;
    const middle = start + partition();
    const followsLeft = follow != 0 && load<f32>(follow + search.column * 4) <= search.threshold;
    if (!followsLeft) setPending(waiting++, middle, end, depth + 1, derive(nodeSeed, 2), nodes);
    if (followsLeft || !follow) setPending(waiting++, start, middle, depth + 1, derive(nodeSeed, 1), -1);
  }
  return nodes;
}
