// Figures along the periods of a season.
import * as Plot from '@observablehq/plot';
import { distinctSorted } from '../../base/arrays.ts';
import type { Series } from '../../table/series.ts';
import type { Html } from '../page/html.ts';
import { decimal } from '../page/numbers.ts';
import { chart, classKey, rowsLayout } from './chart.ts';
import type { Classes } from './colours.ts';

/** A band for each period, of which at most sixteen are labelled. */
export function periodAxis(periods: readonly number[]): Plot.ScaleOptions {
  const ticks = periods.filter(
    (_, at) => at % Math.ceil(periods.length / (periods[periods.length - 1] > 99 ? 10 : 16)) === 0,
  );
  return { type: 'band', label: 'Period of the season', domain: periods, ticks, tickFormat: 'd' };
}

interface SeasonRow extends Series {
  readonly name: string;
  /** For each of the table's predictors. */
  readonly values: readonly number[];
}

/** A cell for each series and period, with its key; nothing where no cell has a number. */
export function seasonGrid(rows: readonly SeasonRow[], classes: Classes, unit: string): Html[] {
  const cells = rows
    .flatMap(({ name, periods, columns, values }, at) =>
      columns.map((column, step) => ({ at, name, period: periods[step], value: values[column] })),
    )
    .filter(({ value }) => Number.isFinite(value));
  if (cells.length === 0) return [];
  const layout = rowsLayout(
    rows.map(({ name }) => name),
    rows.length > 6 ? 20 : 32,
  );
  return [
    classKey(classes, unit),
    chart({
      ...layout,
      marginRight: 4,
      x: { ...periodAxis(distinctSorted(cells.map(({ period }) => period))), padding: 0.04, round: false },
      y: { ...layout.y, padding: 0.06 },
      marks: [
        Plot.cell(cells, {
          x: 'period',
          y: 'at',
          fill: ({ value }) => classes.colourOf(value),
          title: ({ name, period, value }) => `${name}, period ${period}\n${decimal(value, 2)}`,
        }),
      ],
    }),
  ];
}
