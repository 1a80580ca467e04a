import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { unpackError } from '../base/errors.ts';
import type { Executor, Progress, TaskKind } from '../base/tasks.ts';
import type { TaskMessage, TaskReply } from './worker.ts';

export interface ClosableExecutor extends Executor {
  close(): Promise<void>;
}

export interface ThreadOptions {
  readonly threads: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

const REPORT_EVERY_MS = 200;

/** One queue over worker threads, which start when there is work for them. An abort ends them mid-task. */
export function threadExecutor({ threads, signal, onProgress }: ThreadOptions): ClosableExecutor {
  const pool = new Tinypool({
    filename: pathToFileURL(createRequire(import.meta.url).resolve('#worker')).href,
    minThreads: 0,
    maxThreads: threads,
    idleTimeout: 60_000,
    // The caller's flags, such as --input-type, need not suit a worker.
    execArgv: [],
  });
  const unfinished = new Set<Float32Array>();
  let total = 0;
  const report = (): void => {
    let done = total - unfinished.size;
    for (const share of unfinished) done += share[0];
    if (total > 0) onProgress?.({ done, total });
  };
  const timer = setInterval(report, REPORT_EVERY_MS).unref();

  const stopped = new AbortController();
  const abort = (): void => stopped.abort(signal?.reason);
  signal?.addEventListener('abort', abort);
  const whenStopped = new Promise<never>((_, reject) => {
    stopped.signal.addEventListener('abort', () => reject(stopped.signal.reason));
  });
  whenStopped.catch(() => {});

  async function run(name: string, input: unknown): Promise<unknown> {
    const share = new Float32Array(new SharedArrayBuffer(4));
    total++;
    unfinished.add(share);
    const reply: TaskReply = await pool.run({ name, input, share } satisfies TaskMessage);
    unfinished.delete(share);
    if ('error' in reply) throw unpackError(reply.error);
    return reply.output;
  }

  return {
    width: threads,
    async map<Input, Output>(kind: TaskKind<Input, Output>, inputs: readonly Input[]): Promise<Output[]> {
      signal?.throwIfAborted();
      stopped.signal.throwIfAborted();
      // The race keeps its result for as long as `whenStopped` lives, so it must not hold the outputs.
      const all = Promise.all(inputs.map((input) => run(kind.name, input)));
      await Promise.race([all.then(() => {}), whenStopped]);
      return (await all) as Output[];
    },
    async close(): Promise<void> {
      clearInterval(timer);
      signal?.removeEventListener('abort', abort);
      stopped.abort(new Error('The executor is closed.'));
      await pool.destroy();
    },
  };
}
