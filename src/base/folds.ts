import { groupPositions, range } from './arrays.ts';
import type { Random } from './random.ts';

/** Deals whole groups into at most `count` folds of like size, and returns each fold's positions. */
export function groupedFolds<Key>(keys: ArrayLike<Key>, count: number, draw: Random): number[][] {
  const groups = [...groupPositions(keys).values()];
  const folds = range(Math.min(count, groups.length)).map((): number[] => []);
  for (const at of draw.shuffle(range(groups.length))) {
    const smallest = folds.reduce((least, fold) => (fold.length < least.length ? fold : least));
    for (const position of groups[at]) smallest.push(position);
  }
  return folds;
}
