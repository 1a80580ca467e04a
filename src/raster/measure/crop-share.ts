import type { Opener } from '../bytes.ts';
import { blocksAcross, readBlocks } from '../formats/read-blocks.ts';
import { type Box, boxArea, boxAround, extentOf, intersect, type PointMap, windowAround } from '../grid.ts';
import { mappedBox, type Patch, patchesOf, patchRow, pixelMap } from '../grid-mapping.ts';
import type { Plane, Samples } from '../layer.ts';
import { type Cells, windowIndex } from './cells.ts';
import type { Band, CropMask } from './recipe.ts';
import { BATCH, markClasses, packingNumbers, unpack } from './values.ts';

type Shares = Uint8Array | Float32Array;
type WindowReader = (window: Box) => Promise<Shares>;

const SIDE = 512;
const KEPT_BYTES = 96e6;
const IN_ORDER = Int32Array.from({ length: BATCH }, (_, at) => at);

/** Reads windows of a plane, keeping its latest blocks as `convert` makes them. */
function windowReader(
  { storage }: Plane,
  open: Opener,
  make: (length: number) => Shares,
  convert: (values: Samples) => Shares,
): WindowReader {
  const { blockWidth, blockHeight, grid } = storage;
  const kept = new Map<number, Shares | undefined>();
  const most = KEPT_BYTES / (blockWidth * blockHeight * make(0).BYTES_PER_ELEMENT);
  const access = { open, memory: new Map<string, unknown>() };
  return async (window) => {
    const inside = intersect(window, extentOf(grid));
    const parts: { block: number; box: Box }[] = [];
    for (let top = inside.top - (inside.top % blockHeight); top < inside.bottom; top += blockHeight) {
      for (let left = inside.left - (inside.left % blockWidth); left < inside.right; left += blockWidth) {
        const block = (top / blockHeight) * blocksAcross(storage) + left / blockWidth;
        parts.push({ block, box: { left, top, right: left + blockWidth, bottom: top + blockHeight } });
      }
    }
    const absent = parts.map((part) => part.block).filter((block) => !kept.has(block));
    if (absent.length > 0)
      await readBlocks(storage, absent, access, (at, values) => kept.set(absent[at], values && convert(values)));
    const shares = make(boxArea(window));
    for (const { block, box } of parts) {
      const values = kept.get(block);
      kept.delete(block);
      kept.set(block, values);
      const { left, top, right, bottom } = intersect(box, inside);
      for (let row = top; values && row < bottom; row++) {
        const from = (row - box.top) * blockWidth + left - box.left;
        shares.set(
          values.subarray(from, from + right - left),
          (row - window.top) * (window.right - window.left) + left - window.left,
        );
      }
    }
    for (const block of kept.keys()) if (kept.size > most) kept.delete(block);
    return shares;
  };
}

function sharesOf(data: Samples, band: Band, classes: CropMask['classes'], shares: Shares): Shares {
  const stride = band.storage.samples;
  const [batch, packing] = [new Float64Array(BATCH), packingNumbers(band)];
  for (let from = 0; from < shares.length; from += BATCH) {
    const count = Math.min(BATCH, shares.length - from);
    unpack({ data, index: IN_ORDER, stride, sample: from * stride + band.sample }, packing, 0, count, batch);
    if (classes) markClasses(classes, batch, count);
    for (let at = 0; at < count; at++) shares[from + at] = batch[at] || 0;
  }
  return shares;
}

function lookUp(data: Samples, table: Shares, stride: number, sample: number, shares: Shares): Shares {
  for (let at = 0; at < shares.length; at++) shares[at] = table[data[at * stride + sample]];
  return shares;
}

/** Reads windows of a mask as the crop's share of each of its pixels. Outside the mask there is no crop. */
function maskReader(band: Band, classes: CropMask['classes'], open: Opener): WindowReader {
  const { storage, sample, alpha } = band;
  const make = (length: number): Shares => (classes ? new Uint8Array(length) : new Float32Array(length));
  const everyByte = Uint8Array.from({ length: 256 }, (_, at) => at);
  const table = sharesOf(everyByte, { ...band, sample: 0, storage: { ...storage, samples: 1 } }, classes, make(256));
  const read = windowReader(band, open, make, (data) => {
    const shares = make(data.length / storage.samples);
    return storage.type === 'uint8'
      ? lookUp(data, table, storage.samples, sample, shares)
      : sharesOf(data, band, classes, shares);
  });
  if (!alpha) return read;
  const stride = alpha.storage.samples;
  const readAlpha = windowReader(alpha, open, make, (data) =>
    make(data.length / stride).map((_, at) => Number(data[at * stride + alpha.sample] > 0)),
  );
  return async (window) => {
    const opaque = await readAlpha(window);
    return (await read(window)).map((share, at) => share * opaque[at]);
  };
}

/** Raises each of `points`, which lie on `box`, to the mask's value under it. */
function samplePatch(patch: Patch, shares: Shares, window: Box, box: Box, points: Float32Array): void {
  const width = window.right - window.left;
  for (let row = patch.top; row < patch.bottom; row++) {
    const [startX, startY, stepX, stepY] = patchRow(patch, row);
    let x = startX - window.left;
    let y = startY - window.top;
    const start = (row - box.top) * SIDE - box.left;
    for (let at = start + patch.left, end = start + patch.right; at < end; at++, x += stepX, y += stepY)
      points[at] = Math.max(points[at], shares[(y | 0) * width + (x | 0)]);
  }
}

/** Adds the points of `box` to the pixels of `window` that they lie in, `fine` of them each way. */
function addPoints(points: Float32Array, box: Box, fine: number, window: Box, totals: Float64Array): void {
  for (let row = box.top; row < box.bottom; row++) {
    const start = (row - box.top) * SIDE - box.left;
    const first = (Math.floor(row / fine) - window.top) * (window.right - window.left) - window.left;
    for (let column = box.left, pixel = Math.floor(column / fine); column < box.right; pixel++) {
      let sum = 0;
      for (const end = Math.min(box.right, (pixel + 1) * fine); column < end; column++) sum += points[start + column];
      totals[first + pixel] += sum;
    }
  }
}

/** Points a side in each pixel: at least one for each of the mask's pixels and at least four, and even where grids align. */
function fineness({ boxes }: Cells, maps: readonly PointMap[]): number {
  const ratios = maps.flatMap((map) =>
    boxes.map(({ left, top }) => {
      const [[x, y], across, down] = [map(left, top), map(left + 1, top), map(left, top + 1)];
      return Math.sqrt(Math.abs((across[0] - x) * (down[1] - y) - (across[1] - y) * (down[0] - x))) || 1;
    }),
  );
  const ratio = Math.ceil(ratios.sort((one, other) => one - other)[ratios.length >> 1] - 1e-6) || 1;
  return ratio * Math.ceil(4 / ratio);
}

/** The cells' weights times the crop's share of their pixels, which is the mask's mean on a lattice of points in each. */
export async function cropWeights(cells: Cells, { tiles, classes }: CropMask, open: Opener): Promise<Float32Array> {
  if (tiles.length === 0) return new Float32Array(cells.weights.length);
  const { window, boxes } = cells;
  const maps = await Promise.all(tiles.map((tile) => pixelMap(cells.grid, tile.storage.grid)));
  const readers = tiles.map((tile) => maskReader(tile, classes, open));
  const fine = fineness(cells, maps);
  const fineMaps = maps.map(
    (map): PointMap =>
      (x, y) =>
        map(x / fine, y / fine),
  );
  const totals = new Float64Array(boxArea(window));
  const points = new Float32Array(SIDE * SIDE);
  const refined = ({ left, top, right, bottom }: Box): Box => ({
    left: left * fine,
    top: top * fine,
    right: right * fine,
    bottom: bottom * fine,
  });
  const zones = boxes.map(refined);
  const wanted = (box: Box): boolean => zones.some((zone) => boxArea(intersect(zone, box)) > 0);
  const reaches = (tile: number, box: Box): boolean =>
    boxArea(intersect(windowAround(box, 1), extentOf(tiles[tile].storage.grid))) > 0;

  // Halving keeps neighbours together, so that the mask's blocks are mostly decoded once.
  for (const box of patchesOf(refined(window), (x, y) => [x, y], SIDE, wanted)) {
    points.fill(0);
    for (const [tile, map] of fineMaps.entries()) {
      if (tiles.length > 1 && !reaches(tile, mappedBox(box, map))) continue;
      for (const patch of patchesOf(box, map, SIDE, wanted)) {
        const source = windowAround(boxAround(patch.corners), 1);
        if (reaches(tile, source)) samplePatch(patch, await readers[tile](source), source, box, points);
      }
    }
    addPoints(points, box, fine, window, totals);
  }
  const index = windowIndex(cells);
  return cells.weights.map((weight, at) => (weight * totals[index[at]]) / fine ** 2);
}
