import proj4 from 'proj4';
import { InputError } from '../base/errors.ts';
import { type Crs, type PointMap, unsupportedCrs } from './grid.ts';

export const WGS84: Crs = { definition: '+proj=longlat +ellps=WGS84', file: 'WGS 84' };

/** The fields of proj4's parsed definition that matter here. */
interface Parsed {
  readonly names: readonly string[];
  readonly a: number;
  readonly b: number;
  readonly lat0?: number;
  readonly to_meter?: number;
  readonly datum: { readonly datum_type: number; readonly datum_params?: readonly number[] };
}

const NO_DATUM = 5;
const parsed = new Map<string, Parsed>();

function parse({ definition, file }: Crs): Parsed {
  let system = parsed.get(definition);
  if (system) return system;
  try {
    system = new proj4.Proj(definition) as unknown as Parsed;
  } catch (cause) {
    throw unsupportedCrs(file, `"${definition.slice(0, 60)}" cannot be read`, cause);
  }
  parsed.set(definition, system);
  return system;
}

export function isGeographic(crs: Crs): boolean {
  return parse(crs).names.includes('longlat');
}

/** Metres in one unit of the system; along a meridian, for degrees. */
export function unitMetres(crs: Crs): number {
  return isGeographic(crs) ? 111_195 : (parse(crs).to_meter ?? 1);
}

/** Whether a metre on the map can be far from a metre on the ground. */
export function distortsLength(crs: Crs): boolean {
  return parse(crs).names.some((name) => ['longlat', 'merc', 'sinu', 'eqc', 'cea', 'moll'].includes(name));
}

/** Datums on these figures agree with WGS 84 within a few metres. MODIS puts WGS 84 latitudes on its sphere as they are. */
function isModern({ a, b, datum }: Parsed): boolean {
  return a === b || (Math.abs(a - 6378137) < 3 && !datum.datum_params?.some((shift) => Math.abs(shift) > 5));
}

/** Takes points from one system to another; those that the other cannot show become NaN. */
export function reprojection(from: Crs, to: Crs, { roughly = false } = {}): PointMap {
  if (from.definition === to.definition) return (x, y) => [x, y];
  const systems = [parse(from), parse(to)];
  const [source, target] = systems;
  const sameFigure = Math.abs(source.a - target.a) < 0.01 && Math.abs(source.b - target.b) < 0.01;
  const canShift = systems.every((system) => isModern(system) || system.datum.datum_params);
  const shifts = canShift && !systems.every(isModern);
  [from, to].forEach((crs, at) => {
    if (systems[at].names.includes('stere')) throw unsupportedCrs(crs.file, 'polar stereographic');
    if (canShift || sameFigure || roughly || isModern(systems[at]) || systems[at].datum.datum_params) return;
    const other = [to, from][at].file;
    const fault = `its datum differs from that of ${other} by an unknown shift, perhaps hundreds of metres.`;
    throw new InputError(`${fault} Reproject one of them to the other's coordinate system.`, { file: crs.file });
  });
  const [start, end] = systems.map((system) => {
    if (shifts && !isModern(system)) return system;
    const datum = shifts ? parse({ ...WGS84, definition: 'WGS84' }).datum : { datum_type: NO_DATUM };
    return Object.assign(Object.create(Object.getPrototypeOf(system)), system, { datum, datumCode: 'WGS84' });
  });
  const { forward } = proj4(start, end);
  return (x, y) => {
    try {
      const point = forward({ x, y });
      if (Number.isFinite(point.x + point.y)) return [point.x, point.y];
    } catch {
      // proj4 throws for some points that it cannot place, and returns null or infinity for others.
    }
    return [Number.NaN, Number.NaN];
  };
}
