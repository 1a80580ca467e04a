import './relaxed-simd.ts';
import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { checkOptions } from '../base/options.ts';
import type { Executor, Progress } from '../base/tasks.ts';
import { threadExecutor } from './threads.ts';

/** Where and how a command's tasks run. None of it changes the result. */
export interface RunOptions {
  /** Worker threads; one a core by default. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

const schema = z.object({ threads: z.int().min(1).max(1024).default(availableParallelism()) });

/** Gives `work` the executor that the options ask for, and closes it afterwards. */
export async function withExecutor<Result>(
  options: RunOptions,
  work: (executor: Executor) => Promise<Result>,
): Promise<Result> {
  const executor = threadExecutor({ ...options, ...checkOptions(schema, options) });
  try {
    return await work(executor);
  } finally {
    await executor.close();
  }
}
