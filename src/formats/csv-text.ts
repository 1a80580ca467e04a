import Papa from 'papaparse';

export type OutputCell = string | number | null | undefined;

/**
 * A table as CSV text. NaN, null and undefined are blank. Text that a spreadsheet would run as a formula gets a
 * leading apostrophe, which the table reader takes off again.
 */
export function csvText(header: readonly string[], rows: readonly (readonly OutputCell[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (Number.isNaN(cell) ? null : cell)));
  return `${Papa.unparse([header, ...cells], { newline: '\n', escapeFormulae: /^(?!-\d+(\.\d+)?$)[=+\-@\t\r]/ })}\n`;
}

/** Seven significant digits: all that single-precision predictors carry. */
export function rounded(value: number): number {
  return Number(value.toPrecision(7));
}
