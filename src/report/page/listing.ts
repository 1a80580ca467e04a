// The table of predictions. Its rows travel as data and are shown a page at a time, so that a long one stays light.
import { counted } from '../../base/wording.ts';
import { type Html, html, jsonBlock } from './html.ts';
import { decimal } from './numbers.ts';

export interface Listing {
  /** A column with `digits` holds numbers. */
  readonly columns: readonly { readonly name: string; readonly digits?: number }[];
  readonly rows: readonly (readonly (string | number | null)[])[];
  readonly pageRows: number;
}

export interface Column<Item> {
  readonly name: string;
  readonly digits?: number;
  cellOf(item: Item): string | number | undefined;
}

const PAGE_ROWS = 20;
const MOST_CHARACTERS = 1_200_000;

/** Columns that are blank throughout are left out, and so are the last items where there are too many. */
export function listing<Item>(items: readonly Item[], all: readonly Column<Item>[]): Html {
  const isBlank = (cell: unknown): boolean => cell === undefined || cell === '' || Number.isNaN(cell);
  const columns = all.filter(({ cellOf }) => items.some((item) => !isBlank(cellOf(item))));
  const rows: Listing['rows'][number][] = [];
  for (let size = 0; rows.length < items.length && size < MOST_CHARACTERS; ) {
    const row = columns.map(({ digits, cellOf }) => {
      const cell = cellOf(items[rows.length]);
      if (digits === undefined) return String(cell ?? '');
      return isBlank(cell) ? null : Number(Number(cell).toFixed(digits));
    });
    size += JSON.stringify(row).length;
    rows.push(row);
  }
  const kind = (at: number): string => (columns[at].digits === undefined ? 'text' : 'number');
  const head = columns.map(
    ({ name }, at) => html`<th scope="col" class="${kind(at)}"><button type="button">${name}</button></th>`,
  );
  const body = rows.slice(0, PAGE_ROWS).map((row) => {
    const texts = row.map((cell, at) =>
      typeof cell === 'string' ? cell : decimal(cell ?? undefined, columns[at].digits),
    );
    return html`<tr>${texts.map((text, at) => html`<td class="${kind(at)}">${text}</td>`)}</tr>`;
  });
  const cut =
    rows.length < items.length &&
    `This page holds the latest ${decimal(rows.length)} of ${counted(items.length, 'row')}. `;
  return html`<div class="table wide" id="listing"><div class="controls"><input type="search" placeholder="Search by name, year or flag" aria-label="Search the predictions" hidden><output>Rows 1–${body.length} of ${decimal(rows.length)}</output><button type="button" class="previous" hidden>Previous</button><button type="button" class="next" hidden>Next</button></div><div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div><p class="note">${cut}Every row is in predictions.csv.</p>${jsonBlock('listing-data', { columns, rows, pageRows: PAGE_ROWS })}</div>`;
}
