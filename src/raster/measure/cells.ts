import { rasteriser } from '../coverage.ts';
import { blocksAcross } from '../formats/read-blocks.ts';
import { type Box, boxArea, type Grid, gridKey, intersect, windowAround } from '../grid.ts';
import { patchesOf, patchRow, pixelMap } from '../grid-mapping.ts';
import type { Storage } from '../layer.ts';
import type { Piece } from './recipe.ts';

/** The pixels that a piece's zones touch, zone after zone. A pixel on a border comes once for each zone. */
export interface Cells {
  readonly grid: Grid;
  readonly window: Box;
  /** Where each zone's cells start, and where the last one's end. */
  readonly starts: Int32Array;
  /** The windows of the zones. */
  readonly boxes: readonly Box[];
  readonly columns: Int32Array;
  readonly rows: Int32Array;
  /** The share of the pixel that lies in the zone. */
  readonly areas: Float32Array;
  /** What the pixel counts for. */
  readonly weights: Float32Array;
}

export function cellsOf({ grid, window, outlines, pixels }: Piece): Cells {
  const boxes = outlines.map(({ box }) => intersect(windowAround(box), window));
  const most = boxes.reduce((sum, box) => sum + boxArea(box), 0);
  const [columns, rows, areas] = [new Int32Array(most), new Int32Array(most), new Float32Array(most)];
  const weights = pixels === 'exact' ? areas : new Float32Array(most);
  const [cover, coverCentres] = [rasteriser('exact'), rasteriser('centre')];
  const starts = new Int32Array(outlines.length + 1);

  function collect(shares: Float64Array, counted: Float64Array, { left, top, right, bottom }: Box, start: number) {
    let count = start;
    for (let row = top, at = 0; row < bottom; row++) {
      for (let column = left; column < right; column++, at++) {
        if (shares[at] === 0) continue;
        columns[count] = column;
        rows[count] = row;
        areas[count] = shares[at];
        weights[count++] = counted[at];
      }
    }
    return count;
  }

  outlines.forEach(({ rings }, zone) => {
    const shares = cover(rings, boxes[zone]);
    const counted = pixels === 'exact' ? shares : coverCentres(rings, boxes[zone]);
    starts[zone + 1] = collect(shares, counted, boxes[zone], starts[zone]);
  });
  const count = starts[outlines.length];
  return {
    grid,
    window,
    starts,
    boxes,
    columns: columns.subarray(0, count),
    rows: rows.subarray(0, count),
    areas: areas.subarray(0, count),
    weights: weights.subarray(0, count),
  };
}

/** Each cell's place among the window's pixels, row by row. */
export function windowIndex({ window, columns, rows }: Cells): Int32Array {
  const { left, top, right } = window;
  const index = new Int32Array(columns.length);
  for (let at = 0; at < index.length; at++) index[at] = (rows[at] - top) * (right - left) + columns[at] - left;
  return index;
}

/** The pixel of a grid under each cell's centre. The column is −1 outside the grid. */
export type Places = Pick<Cells, 'columns' | 'rows'>;

export async function placesIn(cells: Cells, grid: Grid): Promise<Places> {
  if (gridKey(grid) === gridKey(cells.grid)) return cells;
  const { window, boxes } = cells;
  const width = window.right - window.left;
  const [columns, rows] = [new Int32Array(boxArea(window)).fill(-1), new Int32Array(boxArea(window))];
  const wanted = (box: Box): boolean => boxes.some((zone) => boxArea(intersect(zone, box)) > 0);
  for (const patch of patchesOf(window, await pixelMap(cells.grid, grid), 256, wanted)) {
    for (let row = patch.top; row < patch.bottom; row++) {
      let [x, y, stepX, stepY] = patchRow(patch, row);
      const start = (row - window.top) * width - window.left;
      for (let at = start + patch.left; at < start + patch.right; at++, x += stepX, y += stepY) {
        if (!(x >= 0 && y >= 0 && x < grid.width && y < grid.height)) continue;
        columns[at] = x;
        rows[at] = y;
      }
    }
  }
  const index = windowIndex(cells);
  return { columns: index.map((at) => columns[at]), rows: index.map((at) => rows[at]) };
}

/** The blocks that hold the cells, and each cell's pixel once those blocks are laid end to end; −1 outside the grid. */
export interface BlockIndex {
  readonly blocks: number[];
  readonly index: Int32Array;
}

export function blockIndex({ columns, rows }: Places, storage: Storage): BlockIndex {
  const { blockWidth, blockHeight } = storage;
  const across = blocksAcross(storage);
  const slots = new Map<number, number>();
  const index = new Int32Array(columns.length);
  let [left, top, origin] = [-blockWidth, -blockHeight, 0];
  for (let at = 0; at < index.length; at++) {
    const column = columns[at];
    const row = rows[at];
    if (column < 0) {
      index[at] = -1;
      continue;
    }
    if (column < left || column >= left + blockWidth || row < top || row >= top + blockHeight) {
      left = column - (column % blockWidth);
      top = row - (row % blockHeight);
      const block = (top / blockHeight) * across + left / blockWidth;
      if (!slots.has(block)) slots.set(block, slots.size);
      origin = (slots.get(block) as number) * blockWidth * blockHeight;
    }
    index[at] = origin + (row - top) * blockWidth + column - left;
  }
  return { blocks: [...slots.keys()], index };
}
