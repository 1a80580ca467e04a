import type { Span } from './days.ts';
import type { Track } from './observations.ts';

export type Rule = 'mean' | 'sum';

export interface Resampling {
  /** A `sum` variable's value is the total over the days that it lasts. `observed` takes values as they are dated. */
  readonly rule: Rule | 'observed';
  readonly scattered: boolean;
  /** Nothing that ends after this day is used, and no period that does is filled. */
  readonly cutoff: number;
}

export interface Resampled {
  /** One a period; NaN where blank. */
  readonly values: Float64Array;
  /** The periods finished by the cutoff. */
  readonly due: number;
  readonly observed: number;
  /** Periods interpolated, and sums made up for missing days. */
  readonly filled: number;
}

/** No value lasts longer than this, so none that starts earlier can reach a period. */
export const LONGEST_COMPOSITE = 366;
/** How far outside a season an observation may be, to anchor a gap at the season's edge. */
const ANCHOR_DAYS = 62;

function firstFrom({ first, count }: Track, day: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (first[middle] < day) low = middle + 1;
    else high = middle;
  }
  return low;
}

const middleOf = ({ first, last }: Span): number => (first + last) / 2;
const lengthOf = ({ first, last }: Span): number => last - first + 1;

/**
 * A period's value is Σ wᵢxᵢ / Σ wᵢ, where wᵢ is the days that observation i shares with it. For a sum, xᵢ is the
 * daily rate and the result is multiplied by the period's length. Gaps are interpolated linearly in time, and
 * never extrapolated.
 */
export function resample(track: Track, periods: readonly Span[], { rule, scattered, cutoff }: Resampling): Resampled {
  const values = new Float64Array(periods.length).fill(Number.NaN);
  const due = periods.findLastIndex(({ last }) => last <= cutoff) + 1;
  if (due === 0) return { values, due, observed: 0, filled: 0 };
  const [opening, closing] = [periods[0].first, periods[due - 1].last];
  const [sums, weights] = [new Float64Array(due), new Float64Array(due)];
  let [before, after]: ([day: number, value: number] | undefined)[] = [];
  let reach = Number.NEGATIVE_INFINITY;
  let period = 0;
  const end = firstFrom(track, closing + ANCHOR_DAYS);
  for (let at = firstFrom(track, opening - LONGEST_COMPOSITE); at < end; at++) {
    if (track.last[at] > cutoff) continue;
    const first = track.first[at];
    const last = rule === 'observed' ? first : track.last[at];
    if (last < opening - ANCHOR_DAYS) continue;
    const value = rule === 'sum' ? track.value[at] / (last - first + 1) : track.value[at];
    if (last > reach) reach = last;
    if (last < opening) before = [(first + last) / 2, value];
    else if (first > closing) {
      after = [(first + last) / 2, value];
      break;
    }
    while (period < due && periods[period].last < first) period++;
    for (let next = period; next < due && periods[next].first <= last; next++) {
      const shared = Math.min(last, periods[next].last) - Math.max(first, periods[next].first) + 1;
      sums[next] += shared * value;
      weights[next] += shared;
    }
  }
  let [observed, filled] = [0, 0];
  const known: [day: number, value: number][] = before && rule === 'mean' ? [before] : [];
  for (let at = 0; at < due; at++) {
    // Where an even series stops early in a period, its first days would pass for the whole.
    const isCutShort = !scattered && reach < middleOf(periods[at]);
    if (weights[at] === 0 || isCutShort || (rule === 'sum' && weights[at] * 2 < lengthOf(periods[at]))) continue;
    values[at] = sums[at] / weights[at];
    known.push([middleOf(periods[at]), values[at]]);
    observed++;
    if (rule === 'sum' && weights[at] < lengthOf(periods[at])) filled++;
  }
  if (after && rule === 'mean') known.push(after);
  for (let at = 0, right = 0; at < due; at++) {
    const day = middleOf(periods[at]);
    while (right < known.length && known[right][0] < day) right++;
    if (Number.isNaN(values[at]) && right > 0 && right < known.length) {
      const [[fromDay, from], [toDay, to]] = [known[right - 1], known[right]];
      values[at] = from + ((to - from) * (day - fromDay)) / (toDay - fromDay);
      filled++;
    }
    if (rule === 'sum') values[at] *= lengthOf(periods[at]);
  }
  return { values, due, observed, filled };
}
