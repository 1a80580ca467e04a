import type { TaskKind } from '../base/tasks.ts';
import { predictFold } from '../evaluate/hindcast.ts';
import { growTrees } from '../learners/forest.ts';
import { trainNetwork } from '../learners/network.ts';
import { fitBlend } from '../methods/auto/auto.ts';
import { tryCandidates } from '../methods/self-training.ts';
import { runOnce } from './study.ts';

export const taskKinds: readonly TaskKind<never, unknown>[] = [
  fitBlend,
  growTrees,
  trainNetwork,
  tryCandidates,
  predictFold,
  runOnce,
];
