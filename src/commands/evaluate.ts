import { join } from 'node:path';
import { z } from 'zod';
import { checkOptions } from '../base/options.ts';
import { type Run, runStudy, type StudyRequest } from '../forecast/study.ts';
import { groupBy, type StudyScores, scoreStudy } from '../forecast/study-scores.ts';
import { type RunOptions, withExecutor } from '../run/executor.ts';
import { refuseOverwritingInputs, writeFolder } from '../run/files.ts';
import type { Reading, Table } from '../table/table.ts';
import { filesOf, fitSchema, loadTable, runRecord, type TableInput } from './inputs.ts';
import type { ReadOptions } from './read-table.ts';
import { type Columns, fields, predictionColumns, recordsCsv, withCarried } from './result-tables.ts';

export interface EvaluateOptions extends StudyRequest, ReadOptions, RunOptions {
  /** The folder to write to. Without it nothing is written, and a stopped run cannot resume. */
  readonly out?: string;
}

export interface EvaluateResult extends StudyScores {
  readonly table: Table;
  readonly runs: readonly Run[];
  readonly reading: Reading;
  /** The paths written. */
  readonly files: readonly string[];
}

const shares = z.array(z.number().min(0).max(1)).min(1).optional();
const values = z.record(z.string(), z.array(z.unknown()).min(1)).optional();
const schema = fitSchema.extend({
  methods: z.array(z.string()).min(1).optional(),
  repeats: z.int().min(1).max(1000).optional(),
  testYears: z.array(z.int()).min(1).optional(),
  targetLabels: shares,
  holdout: z.number().gt(0).lt(1).optional(),
  labels: shares,
  group: z.string().optional(),
  leaveOut: z.string().optional(),
  grid: values,
  compare: values,
  baselines: z.boolean().optional(),
});

const OUTPUTS = [
  'metrics.csv',
  'predictions.csv',
  'run.json',
  'trials.csv',
  'differences.csv',
  'pseudo-labels.csv',
] as const;
type Outputs = Partial<Record<(typeof OUTPUTS)[number], string>>;

function outputsOf(result: Omit<EvaluateResult, 'files'>, options: EvaluateOptions): Outputs {
  const { table, runs, metrics, trials, summary, differences, pseudoLabels } = result;
  const tested = runs.flatMap(({ method, repeat, share, predictions }) =>
    predictions.map((prediction) => ({ ...prediction, method, repeat, share })),
  );
  type Tested = (typeof tested)[number];
  const testedColumns: Columns<Tested> = [
    ...predictionColumns(tested),
    ['measured', ({ row }) => table.yield[row]],
    ...fields<Tested>('method', 'repeat', 'share'),
  ];
  const methods = groupBy(runs, ({ method }) => [method]).map((own) => ({
    method: own[0].method,
    settings: own[0].settings,
    runs: own.flatMap(({ split, share, repeat, diagnostics: { choices } }) =>
      choices?.length ? { split, share, repeat, choices } : [],
    ),
  }));
  // A column that says nothing in this evaluation is left out, so the usual file has the usual eight.
  const extras = [
    ...(metrics.some(({ share }) => share !== metrics[0].share) ? (['share'] as const) : []),
    ...(options.leaveOut === undefined ? [] : (['split'] as const)),
    ...(options.intervals ? (['coverage', 'width'] as const) : []),
  ];
  const unlessEmpty = <Item>(items: readonly Item[], columns: Columns<Item>): string | undefined =>
    items.length > 0 ? recordsCsv(items, columns) : undefined;
  return {
    'metrics.csv': recordsCsv(metrics, fields('method', 'year', 'repeat', 'n', 'r2', 'rmse', 'mae', 'bias', ...extras)),
    'predictions.csv': recordsCsv(tested, withCarried(testedColumns, table)),
    'run.json': runRecord('evaluate', options, result.reading, { unit: table.unit.name, methods, summary }),
    'trials.csv': unlessEmpty(
      trials,
      fields('method', 'domain', 'year', 'repeat', 'share', 'n', 'rmse', 'bias', 'spearman', 'topTenth'),
    ),
    'differences.csv': unlessEmpty(
      differences,
      fields('method', 'reference', 'share', 'difference', 'spread', 'wins', 'pairs'),
    ),
    'pseudo-labels.csv': unlessEmpty(
      pseudoLabels,
      fields('method', 'split', 'repeat', 'share', 'round', 'tolerance', 'accepted', 'checked', 'rmse', 'mae'),
    ),
  };
}

/** Hides yields, forecasts them with each method on the same splits, and scores the forecasts. */
export async function evaluate(input: TableInput, options: EvaluateOptions): Promise<EvaluateResult> {
  const { out, ...request } = checkOptions(schema, options);
  if (out)
    refuseOverwritingInputs(
      OUTPUTS.map((name) => join(out, name)),
      filesOf(input),
    );
  const { table, reading } = await loadTable(input, options, [request.group, request.leaveOut]);
  return withExecutor(
    options,
    async (executor) => {
      const runs = await runStudy(table, request, executor);
      const result = { ...scoreStudy(table, runs), table, runs, reading };
      return { ...result, files: out ? writeFolder(out, outputsOf(result, options)) : [] };
    },
    { resumeBeside: out },
  );
}
