import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sqlite from 'node-sqlite3-wasm';
import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { inlineExecutor } from '../../src/base/tasks.ts';
import { measurePiece } from '../../src/raster/measure/measure-piece.ts';
import { extractSeries } from '../../src/raster/series.ts';
import { readZones } from '../../src/raster/zones/read-zones.ts';
import { scratch } from '../support/cli.ts';
import { fixture } from './made-up.ts';

/** A few bytes or whole numbers overwritten, mostly with values that make counts and offsets extreme. */
function damaged(whole: Uint8Array) {
  const patch = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 2 }),
    fc.constantFrom([0, 0, 0, 0], [255, 255, 255, 255], [127, 255], [0, 1]),
  );
  const place = fc.noBias(fc.nat(whole.length - 4));
  return fc.array(fc.tuple(place, patch), { minLength: 1, maxLength: 4 }).map((patches) => {
    const bytes = Uint8Array.from(whole);
    for (const [at, values] of patches) bytes.set(values, at);
    return bytes;
  });
}

/** Damage to a value cannot be noticed; any other must be an `InputError`, with no large allocation on the way. */
async function fuzz(whole: Uint8Array, numRuns: number, read: (bytes: Uint8Array) => Promise<unknown>) {
  let refused = 0;
  const property = fc.asyncProperty(damaged(whole), async (bytes) => {
    const before = process.memoryUsage().arrayBuffers;
    await read(bytes).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      refused++;
    });
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(300e6);
  });
  await fc.assert(property, { seed: 4, numRuns: numRuns * Number(process.env.FUZZ_SCALE ?? 1), endOnFailure: true });
  expect(refused).toBeGreaterThan(numRuns / 10);
}

test.each([
  ['chunked.hdf', 400],
  ['deflated.hdf', 400],
  ['records.nc', 150],
])('damaged %s is read or refused', async (name, runs) => {
  const zones = await readZones(fixture('zones.geojson'), { id: 'code' });
  await fuzz(readFileSync(fixture(name)), runs, (bytes) => {
    const open = async () => ({
      size: bytes.length,
      read: async (at: number, length: number) => bytes.slice(at, at + length),
    });
    const task = { name: 'memory', run: (piece, context) => measurePiece(piece, open, context) };
    return extractSeries({ rasters: [{ file: { name } }], zones, executor: inlineExecutor(), access: { open, task } });
  });
});

test("a GeoPackage's damaged geometry is read or refused", async () => {
  const file = join(scratch(), 'zones.gpkg');
  writeFileSync(file, readFileSync(fixture('zones.gpkg')));
  const query = (sql: string, values: Uint8Array[] = []) => {
    const database = new sqlite.Database(file);
    database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF');
    const row = database.get(sql, values);
    database.close();
    return row;
  };
  await fuzz(query('SELECT geom FROM fields WHERE fid = 2')?.geom as Uint8Array, 150, (blob) => {
    query('UPDATE fields SET geom = ? WHERE fid = 2', [blob]);
    return readZones(file, { id: 'code' });
  });
});
