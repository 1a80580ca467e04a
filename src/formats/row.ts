import { InputError } from '../base/errors.ts';
import { type Cell, cellText, type DecimalMark, looksNumeric, parseNumber } from './cells.ts';

const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const [MINUS, ZERO] = [45, 48];

/**
 * The row being read. One object serves a whole file, and a line without quotes is read in place, between `bounds`,
 * so that millions of rows make no garbage. Column -1 stands for a column that the file lacks, and is blank.
 */
export class Row {
  /** As a spreadsheet counts it. */
  line = 0;
  width = 0;
  /** Null for a line read in place: cell `c` then runs from `bounds[c]` to just before `bounds[c + 1] - 1`. */
  cells: readonly Cell[] | null = null;
  source = '';
  bounds: Int32Array = new Int32Array(64);
  header: readonly string[] = [];
  marks: readonly (DecimalMark | undefined)[] = [];
  readonly file: string;

  constructor(file: string) {
    this.file = file;
  }

  hold(cells: readonly Cell[], line: number): this {
    this.cells = cells;
    this.width = cells.length;
    this.line = line;
    return this;
  }

  raw(column: number): Cell {
    if (column < 0 || column >= this.width) return '';
    return this.cells ? this.cells[column] : this.source.slice(this.bounds[column], this.bounds[column + 1] - 1);
  }

  /**
   * Equal for equal cells, and different for others. Short codes and dates become numbers, in base 13, which a map
   * finds much faster than text.
   */
  key(column: number): Cell {
    if (this.cells || column < 0) return String(this.raw(column));
    const { source } = this;
    const from = this.bounds[column];
    const to = this.bounds[column + 1] - 1;
    if (from === to || to - from > 14) return source.slice(from, to);
    let key = 0;
    for (let at = from; at < to; at++) {
      const code = source.charCodeAt(at);
      if (code >= ZERO - 1 && code <= ZERO + 9) key = key * 13 + (code - ZERO + 3);
      else if (code === MINUS) key = key * 13 + 1;
      else return source.slice(from, to);
    }
    return key;
  }

  endsInDigit(): boolean {
    if (this.cells) return /\d$/.test(String(this.cells[this.width - 1]).slice(-1));
    const code = this.source.charCodeAt(this.bounds[this.width] - 2);
    return code >= ZERO && code <= ZERO + 9;
  }

  text(column: number): string {
    return cellText(this.raw(column));
  }

  /** NaN for a blank, undefined for text. */
  tryNumber(column: number): number | undefined {
    if (column < 0 || column >= this.width) return Number.NaN;
    const cell = this.cells ? this.cells[column] : this.source;
    if (typeof cell === 'number') return Math.abs(cell) === Number.POSITIVE_INFINITY ? undefined : cell;
    const from = this.cells ? 0 : this.bounds[column];
    const to = this.cells ? cell.length : this.bounds[column + 1] - 1;
    if (from === to) return Number.NaN;
    const mark = this.marks[column];
    const markCode = mark === '.' ? 46 : mark === ',' ? 44 : -1;
    const negative = cell.charCodeAt(from) === MINUS;
    const first = negative ? from + 1 : from;
    let digits = 0;
    let point = -1;
    let at = first;
    for (; at < to; at++) {
      const code = cell.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
      else if (code === markCode && point < 0) point = at;
      else break;
    }
    const count = to - first - (point < 0 ? 0 : 1);
    if (at < to || count === 0 || count > 22) return parseNumber(this.text(column), mark);
    // Both numbers are exact up to 15 digits, so the quotient is rounded as Number() would round it.
    if (count > 15) return mark === ',' ? parseNumber(this.text(column), mark) : Number(cell.slice(from, to));
    const value = point < 0 ? digits : digits / POWERS[to - point - 1];
    return negative ? -value : value;
  }

  /** NaN for a blank; text is a fault. */
  number(column: number): number {
    const value = this.tryNumber(column);
    if (value === undefined) throw this.notANumber(column);
    return value;
  }

  notANumber(column: number): InputError {
    const text = this.text(column).slice(0, 60);
    if (!looksNumeric(text))
      return this.fault(`"${text}" is not a number. Correct it, leave it blank, or --ignore the column.`, column);
    const mark = this.marks[column];
    if (mark) return this.fault(`"${text}" does not fit the decimal mark "${mark}" of its column. Correct it.`, column);
    return this.fault(
      `"${text}" may hold a decimal mark or thousands. Give --decimal point or --decimal comma.`,
      column,
    );
  }

  fault(message: string, column?: number): InputError {
    return new InputError(message, { file: this.file, row: this.line, column: this.header[column ?? -1] });
  }
}

/** A file's rows, before anything is known of its header. */
export interface Grid {
  /** The first rows, from the file's first line. */
  readonly head: readonly (readonly Cell[])[];
  /** Undefined for formats that are not text. */
  readonly delimiter?: string;
  readonly notes?: readonly string[];
  /** Passes every row through `row`, from the first. It can be called once. */
  scan(row: Row, visit: () => void): Promise<void>;
}

/** How many rows are looked at to learn a file's decimal marks and kinds of column. */
export const HEAD_ROWS = 2000;
