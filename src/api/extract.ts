import type { ExtractResult } from '../commands/extract.ts';
import type { ExtractOptions } from '../commands/extract-options.ts';

export type { ExtractOptions, ExtractResult };

/** Averages rasters over zones and writes the series, or each zone's majority class, as CSV. */
export async function extract(rasters: readonly string[], options: ExtractOptions): Promise<ExtractResult> {
  return (await import('../commands/extract.ts')).extract(rasters, options);
}
