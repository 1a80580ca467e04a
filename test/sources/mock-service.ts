import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { scratch } from '../support/cli.ts';
import { realData } from '../support/real-data.ts';

export const recording = (path: string) => JSON.parse(readFileSync(realData(`services/${path}`), 'utf8'));

export const connection = (retries = 3) => ({ cache: scratch(), freshSince: 0, retries });

/** Each takes the sound reply and gives a faulty one. */
export const FAULTS = {
  busy: () => ({ status: 429, headers: { 'retry-after': '0' }, body: 'Too many requests' }),
  broken: () => ({ status: 500, body: 'Internal error' }),
  cut: (reply) => ({ ...reply, cut: true }),
  empty: (reply) => ({ ...reply, body: '' }),
  maintenance: (reply) => ({ ...reply, body: '<html><body>Back soon</body></html>' }),
};

/**
 * A service on 127.0.0.1 for one test. `answer` gives `{ status, headers, body }`. Each request takes the next of
 * `faults`, in which null lets it through.
 */
export async function mockService(answer) {
  const service = { url: '', requests: [], faults: [] };
  const server = createServer(async (incoming, outgoing) => {
    const sent = await text(incoming);
    const { pathname: path, searchParams } = new URL(incoming.url, service.url);
    const { method, headers } = incoming;
    const request = { method, path, query: Object.fromEntries(searchParams), headers, json: sent && JSON.parse(sent) };
    service.requests.push(request);
    const reply = (service.faults.shift() ?? ((sound) => sound))(await answer(request, service));
    const isJson = typeof reply.body === 'object' && !(reply.body instanceof Uint8Array);
    const bytes = Buffer.from(isJson ? JSON.stringify(reply.body) : (reply.body ?? ''));
    outgoing.writeHead(reply.status ?? 200, { ...reply.headers, 'content-length': bytes.length });
    if (reply.cut) outgoing.write(bytes.subarray(0, bytes.length >> 1), () => outgoing.destroy());
    else outgoing.end(bytes);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  service.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return service;
}

/** The reply of a file server to a range request. */
export function rangeOf(bytes: Uint8Array, request, etag = '"1"') {
  const [first, last] = request.headers.range.match(/\d+/g).map(Number);
  const body = bytes.subarray(first, last + 1);
  const range = `bytes ${first}-${first + body.length - 1}/${bytes.length}`;
  return { status: 206, headers: { 'content-range': range, etag }, body };
}
