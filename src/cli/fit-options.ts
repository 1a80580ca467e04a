import type { Command } from 'commander';
import { InputError } from '../base/errors.ts';
import { list, number, pair } from './values.ts';

export function addSeedOption(command: Command): Command {
  return command.option('--seed <n>', 'the seed of every random draw (default: 0)', number);
}

/** The flags of `FitOptions`. */
export function addFitOptions(command: Command): Command {
  return addSeedOption(command)
    .option('--source <domains>', 'domains to borrow from (default: all but the target)', list)
    .option('--set <name=value>', 'a setting, as listed by "methods NAME"; repeatable', pair)
    .option('--preset <name>', 'the method as published: paper, or paper-a, paper-b, paper-c')
    .option('--level <share>', 'of the intervals (default: 0.9)', number);
}

/** The library may keep results in memory; the command line has nowhere else to put them. */
export function requireOut({ out }: { readonly out?: string }): void {
  if (out === undefined) throw new InputError('--out is required: say where to write the results.');
}
