import { z } from 'zod';
import { InputError } from '../base/errors.ts';
import { checkOptions } from '../base/options.ts';
import { applyModel, type Model, type Prediction } from '../forecast/model.ts';
import { refuseOverwritingInputs, writeWhole } from '../run/files.ts';
import type { Reading } from '../table/table.ts';
import { filesOf, loadTable, type TableInput } from './inputs.ts';
import { loadModel } from './model-files.ts';
import type { ReadOptions } from './read-table.ts';
import { predictionsCsv } from './result-tables.ts';

export interface PredictOptions extends ReadOptions {
  /** The CSV file to write. Without it nothing is written. */
  readonly out?: string;
}

export interface PredictResult {
  /** For every row of the table, in the model's unit. */
  readonly predictions: readonly Prediction[];
  readonly model: Model;
  readonly reading: Reading;
  readonly files: readonly string[];
}

const schema = z.object({ out: z.string().min(1).optional() });

/** Predicts every row of a table with a model, or with the model in a file. */
export async function predict(
  given: string | Model,
  input: TableInput,
  options: PredictOptions = {},
): Promise<PredictResult> {
  const { out } = checkOptions(schema, options);
  if (out) refuseOverwritingInputs([out], [...filesOf(input), ...(typeof given === 'string' ? [given] : [])]);
  const model = typeof given === 'string' ? await loadModel(given) : given;
  if (options.yieldUnit !== undefined && options.yieldUnit !== model.unit.name) {
    throw new InputError(
      `The model predicts in ${model.unit.name}. Drop --yield-unit, or run forecast again in ${options.yieldUnit}.`,
    );
  }
  // Any yields are only copied beside the predictions, so their unit is not checked.
  const read = (predictWith?: readonly string[]): ReturnType<typeof loadTable> =>
    loadTable(input, { ...options, yieldUnit: 'unknown', predictWith }, [model.anchors?.column]);
  const plain = await read(options.predictWith);
  // A field-book column is read as text, unless the model was told to predict with it.
  const promoted = plain.table.carried
    .map(({ name }) => name)
    .filter((name) => model.predictors.includes(name.toLowerCase()));
  const { table, reading } = promoted.length > 0 ? await read(promoted) : plain;
  const predictions = applyModel(model, table);
  if (out) writeWhole([[out, predictionsCsv(table, predictions)]]);
  return { predictions, model, reading, files: out ? [out] : [] };
}
