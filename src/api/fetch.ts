import type { FetchEarthEngineOptions, FetchEarthEngineResult } from '../commands/fetch-earth-engine.ts';
import type { FetchNassOptions, FetchNassResult } from '../commands/fetch-nass.ts';
import type { FetchPowerOptions, FetchPowerResult } from '../commands/fetch-power.ts';
import type { FetchStacOptions, FetchStacResult } from '../commands/fetch-stac.ts';

export type {
  FetchEarthEngineOptions,
  FetchEarthEngineResult,
  FetchNassOptions,
  FetchNassResult,
  FetchPowerOptions,
  FetchPowerResult,
  FetchStacOptions,
  FetchStacResult,
};

/** Writes a crop's county yields and harvested areas as NASS gives them. The key comes from `NASS_API_KEY`. */
export async function fetchNass(options: FetchNassOptions): Promise<FetchNassResult> {
  return (await import('../commands/fetch-nass.ts')).fetchNass(options);
}

/** Writes each zone's daily weather from NASA POWER, as the area-weighted mean of the cells that it covers. */
export async function fetchPower(options: FetchPowerOptions): Promise<FetchPowerResult> {
  return (await import('../commands/fetch-power.ts')).fetchPower(options);
}

/** Searches a STAC catalogue and runs `extract` on its files where they are, reading only what the zones touch. */
export async function fetchStac(options: FetchStacOptions): Promise<FetchStacResult> {
  return (await import('../commands/fetch-stac.ts')).fetchStac(options);
}

/** Writes a script for Earth Engine's Code Editor that exports a paper's predictors. It calls no service itself. */
export async function fetchEarthEngine(options: FetchEarthEngineOptions): Promise<FetchEarthEngineResult> {
  return (await import('../commands/fetch-earth-engine.ts')).fetchEarthEngine(options);
}
