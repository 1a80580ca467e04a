import { InputError } from '../base/errors.ts';

export const YIELD_UNITS = ['t/ha', 'kg/ha', 'g/m2', 'dt/ha', 'bu/ac', 'unknown'] as const;
export type YieldUnitName = (typeof YIELD_UNITS)[number];

export interface YieldUnit {
  readonly name: YieldUnitName;
  /** One of this unit in t/ha; null where the unit is unknown. */
  readonly tonnesPerHectare: number | null;
}

export const TONNES_PER_HECTARE: YieldUnit = { name: 't/ha', tonnesPerHectare: 1 };

const METRIC = { 't/ha': 1, 'kg/ha': 0.001, 'g/m2': 0.01, 'dt/ha': 0.1, unknown: null } as const;
/** US standard bushel weights. */
const POUNDS_PER_BUSHEL = new Map(
  Object.entries({
    corn: 56,
    maize: 56,
    sorghum: 56,
    rye: 56,
    soybean: 60,
    soybeans: 60,
    wheat: 60,
    barley: 48,
    oats: 32,
    oat: 32,
    soy: 60,
    flaxseed: 56,
    millet: 50,
  }),
);
const TONNES_PER_POUND = 0.00045359237;
export const HECTARES_PER_ACRE = 0.40468564224;

const POUNDS_IN = new Map(Object.entries({ LB: 1, CWT: 100, TONS: 2000 }));

/** The crop may have more words, as in `winter wheat` or `CORN, GRAIN`. */
function poundsPerBushel(crop: string): number | undefined {
  const words = crop.toLowerCase().split(/[^a-z]+/);
  return words.map((word) => POUNDS_PER_BUSHEL.get(word)).find((pounds) => pounds !== undefined);
}

/** Tonnes in one of NASS's units of weight; undefined where that is not known. */
export function tonnesIn(unit: string, crop: string): number | undefined {
  const pounds = unit === 'BU' ? poundsPerBushel(crop) : POUNDS_IN.get(unit);
  return pounds && pounds * TONNES_PER_POUND;
}

/** A bushel measures volume, so `bu/ac` needs the crop. */
export function yieldUnit(name: YieldUnitName = 't/ha', crop?: string): YieldUnit {
  if (name !== 'bu/ac') return { name, tonnesPerHectare: METRIC[name] };
  const pounds = poundsPerBushel(crop ?? '');
  if (pounds === undefined) {
    const crops = [...POUNDS_PER_BUSHEL.keys()].join(', ');
    throw new InputError(`A bushel's weight depends on the crop. Give --crop as one of ${crops}.`);
  }
  return { name, tonnesPerHectare: (pounds * TONNES_PER_POUND) / HECTARES_PER_ACRE };
}
