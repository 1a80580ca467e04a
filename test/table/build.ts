import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { table } from '../../src/commands/table.ts';
import { lines, saved, times } from '../formats/files.ts';

export const DAY = 86_400_000;

export const csvRows = (file: string) =>
  Papa.parse<Record<string, string>>(readFileSync(file, 'utf8'), { header: true, skipEmptyLines: true }).data;

/** Runs `table`, and reads what it wrote without the product's reader. */
export async function build(options) {
  const out = saved('');
  const summary = await table({ ...options, out });
  return { summary, out, rows: csvRows(out), notes: summary.notes.join('\n') };
}

export async function expectRefusal(options, message: RegExp) {
  const error = await build(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
}

/** A row's series; NaN where blank. */
export const seriesOf = (row: Record<string, string>, variable: string) =>
  Object.keys(row)
    .filter((name) => new RegExp(`^${variable}_\\d+$`).test(name))
    .map((name) => (row[name] === '' ? NaN : Number(row[name])));

export const iso = (time: number) => new Date(time).toISOString().slice(0, 10);

/** Every `step`th date from `first` to `last`. */
export const datesFrom = (first: string, last: string, step = 1) =>
  times(Math.floor((Date.parse(last) - Date.parse(first)) / DAY / step) + 1, (at) =>
    iso(Date.parse(first) + at * step * DAY),
  );

/** A long file in which every region has the same values. */
export const longFile = (variables: string, dates: string[], valueOn, regions = ['a']) =>
  saved(
    lines(
      `region,date,${variables}`,
      regions.flatMap((region) => dates.map((date, at) => `${region},${date},${valueOn(date, at)}`)),
    ),
  );
