import { degreeTiff } from './made-up-files.ts';
import { mockService, rangeOf } from './mock-service.ts';

/** An item over one degree square. `pixels` gives each asset's `value(lon, lat)`, or null for a file that is gone. */
export function madeUpItem(id, collection, [west, south], properties, pixels, assetFields = {}) {
  const assets = Object.keys(pixels).map((key) => [key, { href: `/files/${id}_${key}.tif`, ...assetFields }]);
  const files = Object.entries(pixels).flatMap(([key, value]) =>
    value ? [[`/files/${id}_${key}.tif`, degreeTiff(west, south, value)]] : [],
  );
  const bbox = [west, south, west + 1, south + 1];
  return { item: { id, collection, bbox, properties, assets: Object.fromEntries(assets) }, files };
}

/**
 * A catalogue that pages as Planetary Computer does, two items at a time, with an empty second page. When `signed`,
 * each token is good for `readsAToken` reads.
 */
export async function mockStac(entries, { signed = false, readsAToken = Infinity } = {}) {
  const files = new Map(entries.flatMap((entry) => entry.files));
  const state = { tokens: [], bytes: 0, files, etag: '"1"' };
  const service = await mockService((request, { url }) => {
    const { path, json, query } = request;
    if (path.startsWith('/api/sas/v1/token/')) {
      const token = `sig=secret${state.tokens.push(0) - 1}`;
      return { body: { token, 'msft:expiry': new Date(Date.now() + 3_600_000) } };
    }
    if (path === '/api/stac/v1/search') {
      const [from, to] = json.datetime.split('/');
      const found = entries
        .map(({ item }) => item)
        .filter(({ collection, properties: { datetime, start_datetime, end_datetime } }) => {
          return (
            json.collections.includes(collection) &&
            (start_datetime ?? datetime) <= to &&
            (end_datetime ?? datetime) >= from
          );
        });
      const pages = Array.from({ length: Math.ceil(found.length / 2) }, (_, at) => found.slice(2 * at, 2 * at + 2));
      pages.splice(1, 0, []);
      const at = json.token ?? 0;
      const next = { rel: 'next', method: 'POST', href: url + path, body: { ...json, token: at + 1 } };
      return { body: { features: pages[at], links: at + 1 < pages.length ? [next] : [] } };
    }
    if (signed && !query.sig) return { status: 409, body: 'Public access is not permitted' };
    if (signed && ++state.tokens[query.sig.slice(6)] > readsAToken) return { status: 403, body: 'Signature expired' };
    if (!files.has(path)) return { status: 404 };
    const reply = rangeOf(files.get(path), request, state.etag);
    state.bytes += reply.body.length;
    return reply;
  });
  const size = [...files.values()].reduce((sum, file) => sum + file.length, 0);
  return Object.assign(service, { state, size, baseUrl: `${service.url}/api/stac/v1` });
}
