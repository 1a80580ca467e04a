import { SingleBar } from 'cli-progress';
import type { Progress } from '../base/tasks.ts';

export interface ProgressBar {
  update(progress: Progress): void;
  stop(): void;
}

/** A bar on stderr, with the time left. Where stderr is a log, it writes a line every few seconds. */
export function progressBar(label: string): ProgressBar {
  const started = performance.now();
  const bar = new SingleBar({
    format: `${label} [{bar}] {percentage}%{left}`,
    barsize: 30,
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    linewrap: true,
  });
  return {
    update({ done, total }: Progress): void {
      const elapsed = (performance.now() - started) / 1000;
      if (elapsed < 1) return;
      const seconds = Math.ceil((elapsed * (total - done)) / done);
      const time = seconds > 120 ? `${Math.round(seconds / 60)} min` : `${seconds} s`;
      const payload = { left: done > 0 && done < total ? `, about ${time} left` : '' };
      if (!bar.isActive) bar.start(total, done, payload);
      bar.setTotal(total);
      bar.update(done, payload);
    },
    stop: () => bar.stop(),
  };
}
