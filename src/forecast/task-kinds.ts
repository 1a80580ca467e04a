import type { TaskKind } from '../base/tasks.ts';

export const taskKinds: readonly TaskKind<never, unknown>[] = [];
