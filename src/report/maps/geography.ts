// Where each row is: in the user's zones, in a US county, or at a point.
import { regionKeys } from '../../table/rows.ts';
import type { Table } from '../../table/table.ts';

export interface Shape {
  readonly id: string;
  /** A name beside the region's own. */
  readonly name?: string;
  /** Longitude, latitude, longitude …. A point is one ring of one position. */
  readonly rings: readonly Float64Array[];
}

export interface Geography {
  /** For each row of the table. */
  readonly shapes: readonly (Shape | undefined)[];
  /** Drawn in grey beneath the values, and as lines above them. */
  readonly backdrop: readonly Shape[];
  readonly borders: readonly Shape[];
  readonly credit?: string;
}

export function pointGeography(table: Table): Geography {
  const known = new Map<string, Shape>();
  const keys = regionKeys(table);
  for (const [row, id] of keys.entries()) {
    if (Number.isFinite(table.lon[row] + table.lat[row]))
      known.set(id, { id, rings: [Float64Array.of(table.lon[row], table.lat[row])] });
  }
  return { shapes: keys.map((id) => known.get(id)), backdrop: [], borders: [] };
}
