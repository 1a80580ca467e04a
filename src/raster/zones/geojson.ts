import type { Feature, MultiPolygon, Position } from 'geojson';
import { InputError } from '../../base/errors.ts';
import type { PointMap } from '../grid.ts';
import { reprojection, WGS84 } from '../projection.ts';
import { ringArea } from './rings.ts';
import type { Ring, Zones } from './zone.ts';

export type ZoneFeature = Feature<MultiPolygon, { region: string }> & { id: string };

function positions(ring: Ring, project: PointMap, isHole: boolean): Position[] {
  const points = Array.from({ length: ring.length / 2 }, (_, at) => [...project(ring[2 * at], ring[2 * at + 1])]);
  if (String(points[0]) !== String(points.at(-1))) points.push(points[0]);
  return ringArea(Float64Array.from(points.flat())) < 0 === isHole ? points : points.reverse();
}

/**
 * The zones in longitude and latitude, wound as RFC 7946 asks: outlines anticlockwise (d3-geo wants the opposite).
 * They are for maps and for finding data, so an old datum is left unshifted, which is off by a few hundred metres at most.
 */
export function zoneFeatures({ zones, crs, file }: Zones): ZoneFeature[] {
  const project = reprojection(crs, WGS84, { roughly: true });
  return zones.map(({ id, polygons }) => {
    const coordinates = polygons.map((rings) =>
      rings.filter((ring) => ring.length >= 6).map((ring, at) => positions(ring, project, at > 0)),
    );
    if (coordinates.flat(3).some(Number.isNaN))
      throw new InputError(`"${id}" lies outside its coordinate system. Check that the system is right.`, { file });
    return { type: 'Feature', id, properties: { region: id }, geometry: { type: 'MultiPolygon', coordinates } };
  });
}
