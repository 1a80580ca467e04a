import type { Command } from 'commander';
import { number } from './values.ts';

/** For a command that runs on this machine only. */
export function addThreadOption(command: Command): Command {
  return command.option('--threads <n>', 'worker threads (default: one a core)', number);
}

/** The flags of `RunOptions`. */
export function addRunOptions(command: Command): Command {
  return addThreadOption(command);
}
