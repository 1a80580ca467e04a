import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';

export const readCsv = (...path) =>
  Papa.parse(readFileSync(join(...path), 'utf8'), { header: true, skipEmptyLines: true });

/** Writes zones.geojson, from ids and [west, south, east, north]. */
export function writeBoxes(folder, boxes) {
  const features = Object.entries(boxes).map(([id, [west, south, east, north]]) => {
    const ring = [west, east, east, west, west].map((lon, at) => [lon, at === 2 || at === 3 ? north : south]);
    return { type: 'Feature', id, properties: {}, geometry: { type: 'Polygon', coordinates: [ring] } };
  });
  writeFileSync(join(folder, 'zones.geojson'), JSON.stringify({ type: 'FeatureCollection', features }));
  return folder;
}

const [SIDE, TILE] = [512, 64];

/** An uncompressed, tiled GeoTIFF of one degree square in WGS 84, with 16-bit pixels from `value(lon, lat)`. */
export function degreeTiff(west, south, value) {
  const across = SIDE / TILE;
  const tiles = Array.from({ length: across * across }, (_, tile) => tile);
  const [pixelsAt, tileBytes] = [2048, TILE * TILE * 2];
  const tags = [
    [256, [SIDE]],
    [257, [SIDE]],
    [258, Uint16Array.of(16)],
    [259, Uint16Array.of(1)],
    [262, Uint16Array.of(1)],
    [277, Uint16Array.of(1)],
    [322, [TILE]],
    [323, [TILE]],
    [324, tiles.map((tile) => pixelsAt + tile * tileBytes)],
    [325, tiles.map(() => tileBytes)],
    [339, Uint16Array.of(2)],
    [33550, Float64Array.of(1 / SIDE, 1 / SIDE, 0)],
    [33922, Float64Array.of(0, 0, 0, west, south + 1, 0)],
    [34735, Uint16Array.of(1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326)],
  ];
  const file = Buffer.alloc(pixelsAt + tiles.length * tileBytes);
  file.write(`II*\0\x08\0\0\0${String.fromCharCode(tags.length)}`, 'latin1');
  let free = 256;
  tags.forEach(([tag, given], at) => {
    const values = Array.isArray(given) ? Uint32Array.from(given) : given;
    const entry = 10 + 12 * at;
    file.writeUInt16LE(tag, entry);
    file.writeUInt16LE({ 2: 3, 4: 4, 8: 12 }[values.BYTES_PER_ELEMENT], entry + 2);
    file.writeUInt32LE(values.length, entry + 4);
    file.writeUInt32LE(values.byteLength > 4 ? free : 0, entry + 8);
    file.set(new Uint8Array(values.buffer), values.byteLength > 4 ? free : entry + 8);
    if (values.byteLength > 4) free += values.byteLength;
  });
  for (let at = 0; at < SIDE * SIDE; at++) {
    const tile = Math.floor(at / TILE ** 2);
    const column = (tile % across) * TILE + (at % TILE);
    const row = Math.floor(tile / across) * TILE + (Math.floor(at / TILE) % TILE);
    file.writeInt16LE(value(west + (column + 0.5) / SIDE, south + 1 - (row + 0.5) / SIDE), pixelsAt + 2 * at);
  }
  return file;
}
