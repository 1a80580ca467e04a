import { type PackedError, packError } from '../base/errors.ts';
import { findTaskKind } from './task-kinds.ts';

export interface TaskMessage {
  readonly name: string;
  readonly input: unknown;
  /** One cell of shared memory, for the share done. */
  readonly share?: Float32Array;
}

export type TaskReply = { readonly output: unknown } | { readonly error: PackedError };

export default async function runTask({ name, input, share }: TaskMessage): Promise<TaskReply> {
  try {
    const kind = await findTaskKind(name);
    return { output: await kind.run(input, { progress: (done) => share?.fill(done) }) };
  } catch (error) {
    return { error: packError(error) };
  }
}
