import type { FetchNassOptions, FetchNassResult } from '../commands/fetch-nass.ts';

export type { FetchNassOptions, FetchNassResult };

/** Writes a crop's county yields and harvested areas as NASS gives them. The key comes from `NASS_API_KEY`. */
export async function fetchNass(options: FetchNassOptions): Promise<FetchNassResult> {
  return (await import('../commands/fetch-nass.ts')).fetchNass(options);
}
