// The weighted learner that transfer methods are written over: a forest, a dense network or a BiLSTM.
import { z } from 'zod';
import { pick, range, where } from '../base/arrays.ts';
import { InputError } from '../base/errors.ts';
import { childSeed } from '../base/random.ts';
import type { Executor } from '../base/tasks.ts';
import { type ForestSpec, fitForest } from '../learners/forest.ts';
import {
  denseLayout,
  inputsOf,
  type NetworkJob,
  type NetworkLayout,
  type NetworkNode,
  recurrentLayout,
  sequenceOf,
  trainNetwork,
} from '../learners/network.ts';
import { type ModelNode, meanOf, predictNode } from '../model/node.ts';
import type { Adversary, Regimen, Trained } from '../nn/train.ts';
import { type Labelled, matrixOf, takeLabelled } from '../table/rows.ts';
import type { Diagnostics } from './method.ts';
import { flag, real, type Shape, whole, widths } from './settings.ts';

export interface NetworkSettings extends Omit<Regimen, 'batchSize'> {
  readonly batchSize: number | undefined;
  readonly widths: number[] | undefined;
  readonly head: number[] | undefined;
  readonly members: number | undefined;
  readonly lstm: boolean | undefined;
}

export const networkSettings: Shape<NetworkSettings> = {
  epochs: whole(1, 100_000).default(30).describe('passes over the labelled rows'),
  batchSize: whole(1, 8192).optional().describe('rows from each domain in a step (64, or fewer for a small table)'),
  learningRate: real(1e-9, 1e9).default(0.003).describe("Adam's rate, at the peak of the schedule"),
  schedule: z.enum(['one-cycle', 'constant']).default('one-cycle').describe('of the rate: one-cycle or constant'),
  widths: widths.optional().describe("the encoder's layers (dense 128,64; LSTM 32,32, in multiples of 8)"),
  head: widths.optional().describe("the head's hidden layers (32; after LSTM layers 32,16)"),
  members: whole(1, 1000).optional().describe('networks averaged, each from its own seed (4; with LSTM layers 2)'),
  dropout: real(0, 0.95).default(0.2).describe('share of hidden units dropped in a step'),
  noise: real(0, 10).default(0.2).describe('deviation of the noise added to standardised inputs'),
  weightDecay: real(0, 100).default(0.1).describe('decoupled weight decay'),
  lstm: flag.optional().describe("false keeps only a BiLSTM's dense layers"),
};

/** No regularisation, one seed and a constant rate, as in both papers. */
export const PLAIN_TRAINING = { trend: false, schedule: 'constant', members: 1, noise: 0, weightDecay: 0 } as const;
/** Paper A gives no rate or batch size: these are Adam's usual rate, and ours. */
export const PAPER_A = {
  ...PLAIN_TRAINING,
  epochs: 200,
  batchSize: 64,
  learningRate: 0.001,
  dropout: 0,
  widths: [256, 128, 64],
  head: [64, 32],
};
export const PAPER_B = { ...PLAIN_TRAINING, epochs: 100, batchSize: 100, learningRate: 0.001, wholeSeries: true };

export type ForestSettings = Required<Pick<ForestSpec, 'trees' | 'leaf' | 'split'>>;

export function forestSettings(trees: number, leaf: number): Shape<ForestSettings> {
  return {
    trees: whole(1, 10_000).default(trees).describe('trees in a forest'),
    leaf: whole(1, 1_000_000).default(leaf).describe('fewest rows in a leaf'),
    split: whole(2, 1_000_000).default(2).describe('fewest rows in a node that is split'),
  };
}

export type LearnerName = 'dnn' | 'bilstm' | 'forest';

export interface LearnerSettings extends NetworkSettings, ForestSettings {
  readonly learner: LearnerName | undefined;
}

export const learnerSettings: Shape<LearnerSettings> = {
  learner: z.enum(['dnn', 'bilstm', 'forest']).optional().describe('dnn, bilstm or forest (whichever suits the table)'),
  ...networkSettings,
  ...forestSettings(100, 3),
};

export interface NetworkLearner {
  readonly name: 'dnn' | 'bilstm';
  readonly layout: NetworkLayout;
  readonly settings: NetworkSettings;
}

export type Learner = NetworkLearner | { readonly name: 'forest'; readonly settings: ForestSettings };

export function networkLearner(
  name: NetworkLearner['name'],
  settings: NetworkSettings,
  predictors: readonly string[],
): NetworkLearner {
  if (name === 'dnn')
    return { name, settings, layout: denseLayout(predictors, settings.widths ?? [128, 64], settings.head ?? [32]) };
  const head = settings.head ?? [32, 16];
  const layout =
    settings.lstm === false
      ? denseLayout(predictors, [], head)
      : recurrentLayout(predictors, settings.widths ?? [32, 32], head);
  return { name, settings, layout };
}

const FEWEST_ROWS_FOR_A_NETWORK = 200;

/** The learner asked for, or else the one that suits the rows, with the reason. */
export function chooseLearner(settings: LearnerSettings, rows: Labelled): { learner: Learner; choices: string[] } {
  const suited = (): [LearnerName, string] => {
    if (settings.lstm !== undefined) return ['bilstm', 'the setting lstm belongs to it'];
    if (rows.count < FEWEST_ROWS_FOR_A_NETWORK) return ['forest', 'there are too few labelled rows for a network'];
    if (sequenceOf(rows.predictors).length > 0) return ['bilstm', 'the table has series'];
    return ['dnn', 'the table has no series'];
  };
  const [name, reason] = settings.learner ? [settings.learner] : suited();
  const learner: Learner = name === 'forest' ? { name, settings } : networkLearner(name, settings, rows.predictors);
  return { learner, choices: reason ? [`The learner is ${name}, since ${reason}.`] : [] };
}

export interface Lesson {
  readonly rows: Labelled;
  readonly weights?: Float64Array;
  readonly seed: number;
  /** For networks: a fitted model to go on from, member by member; and what differs from the learner's settings. */
  readonly from?: ModelNode;
  readonly changes?: Partial<NetworkSettings>;
  readonly frozen?: boolean;
  readonly adversary?: Adversary;
  /** Whether `errors` is wanted. */
  readonly scored?: boolean;
}

export interface Learnt {
  readonly node: ModelNode;
  /** |y − ŷ| on the lesson's rows, out of bag for a forest; empty unless the lesson is scored. */
  readonly errors: Float64Array;
  /** Of a network's first member. */
  readonly trained?: Trained;
}

function membersOf(node: ModelNode): NetworkNode[] {
  if (node.type === 'ensemble') return node.members.flatMap(membersOf);
  return node.type === 'network' ? [node] : [];
}

/** A small table still needs some hundreds of steps. */
export function batchSizeFor(rows: number): number {
  return Math.min(64, Math.max(8, Math.ceil(rows / 16)));
}

async function learnNetworks(
  { layout, settings: own }: NetworkLearner,
  lesson: Lesson,
  executor: Executor,
): Promise<Omit<Learnt, 'errors'>> {
  const { rows, weights, frozen } = lesson;
  const { epochs, learningRate, schedule, dropout, noise, weightDecay, members, batchSize } = {
    ...own,
    ...lesson.changes,
  };
  const size = batchSize ?? batchSizeFor(rows.count);
  const regimen = { epochs, learningRate, schedule, dropout, noise, weightDecay, batchSize: size };
  const starts = lesson.from ? membersOf(lesson.from) : [];
  const adversary = lesson.adversary && { ...lesson.adversary, target: inputsOf(layout, lesson.adversary.target) };
  const shared = {
    architecture: layout.architecture,
    regimen,
    x: inputsOf(layout, matrixOf(rows)),
    y: rows.yield,
    weights,
    adversary,
    frozen,
  };
  const jobs = range(members ?? (layout.architecture.recurrence ? 2 : 4)).map(
    (member): NetworkJob => ({
      ...shared,
      start: starts[member % starts.length]?.parameters,
      seed: childSeed(lesson.seed, member),
    }),
  );
  const trained = await executor.map(trainNetwork, jobs);
  return {
    node: meanOf(trained.map(({ parameters }) => ({ type: 'network', ...layout, parameters }))),
    trained: trained[0],
  };
}

/** Fits the learner. Rows of weight zero take no part, and are scored like any other. */
export async function learn(learner: Learner, lesson: Lesson, executor: Executor): Promise<Learnt> {
  const { rows, weights, seed, scored } = lesson;
  const used = where(rows.count, (row) => !weights || weights[row] > 0);
  if (used.length === 0) throw new InputError('There is no row of positive weight to learn from.');
  const kept =
    used.length === rows.count
      ? lesson
      : { ...lesson, rows: takeLabelled(rows, used), weights: weights && pick(weights, used) };
  const job = { x: matrixOf(kept.rows), y: kept.rows.yield, weights: kept.weights, seed, outOfBag: scored };
  const { outOfBag, ...learnt }: Omit<Learnt, 'errors'> & { outOfBag?: Float64Array } =
    learner.name === 'forest'
      ? await fitForest(
          {
            ...job,
            spec: { trees: learner.settings.trees, leaf: learner.settings.leaf, split: learner.settings.split },
          },
          executor,
        )
      : await learnNetworks(learner, kept, executor);
  if (!scored) return { ...learnt, errors: new Float64Array() };
  const predicted = outOfBag?.length === rows.count ? outOfBag : predictNode(learnt.node, rows);
  if (outOfBag) for (const [at, row] of used.entries()) predicted[row] = outOfBag[at];
  return { ...learnt, errors: predicted.map((value, row) => Math.abs(value - rows.yield[row])) };
}

export function curvesOf(phase: string, { trained }: Learnt): NonNullable<Diagnostics['curves']> {
  return trained ? [{ phase, ...trained.curves }] : [];
}
