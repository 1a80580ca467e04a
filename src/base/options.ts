import type { z } from 'zod';
import { InputError } from './errors.ts';
import { flagOf } from './wording.ts';

/** Checks a command's options. A fault is named by its flag, which is the library's option in another spelling. */
export function checkOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const result = schema.safeParse(options, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue.path.length === 0) throw new InputError(issue.message);
  const flag = flagOf(String(issue.path[0]));
  if (issue.input === undefined) throw new InputError(`${flag} is required.`);
  throw new InputError(`${flag} cannot be ${JSON.stringify(issue.input)}. ${issue.message}.`);
}
