import type { Section } from '../page/blocks.ts';
import { type Column, listing } from '../page/listing.ts';
import type { Scene } from '../scene.ts';

/** The latest year first. Each row is named, and followed by the table's text columns. */
export function predictionsSection<Item extends { readonly row: number }>(
  { table, geography }: Scene,
  introduction: string,
  items: readonly Item[],
  columns: readonly Column<Item>[],
): Section {
  const all: Column<Item>[] = [
    { name: 'Region', cellOf: ({ row }) => table.region[row] },
    { name: 'Name', cellOf: ({ row }) => geography.shapes[row]?.name },
    { name: 'Year', cellOf: ({ row }) => table.year[row] },
    ...columns,
    { name: 'Domain', cellOf: ({ row }) => table.domain[row] },
    ...table.carried.map(({ name, values }) => ({ name, cellOf: ({ row }: Item) => values[row] })),
  ];
  const ordered = items.toSorted((a, b) => table.year[b.row] - table.year[a.row]);
  return { id: 'predictions', title: 'Predictions', introduction, parts: [listing(ordered, all)] };
}
