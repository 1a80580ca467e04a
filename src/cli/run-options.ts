import type { Command } from 'commander';
import { number } from './values.ts';

/** The flags of `RunOptions`. */
export function addRunOptions(command: Command): Command {
  return command.option('--threads <n>', 'worker threads (default: one a core)', number);
}
