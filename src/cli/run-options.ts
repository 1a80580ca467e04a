import type { Command } from 'commander';
import { number } from './values.ts';

const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** For a command that runs on this machine only. */
export function addThreadOption(command: Command): Command {
  return command.option('--threads <n>', 'worker threads (default: one a core)', number);
}

/** The flags of `RunOptions`. */
export function addRunOptions(command: Command): Command {
  return addThreadOption(command)
    .option('--executor <name>', 'where tasks run: threads (default) or slurm')
    .option('--sbatch <options>', 'options for sbatch, such as "--time=2:00:00 --mem=4G"; repeatable', repeated)
    .option('--jobs <n>', 'the most jobs in a Slurm array (default: 100)', number);
}
