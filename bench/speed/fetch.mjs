// Our own share of `fetch`, on some zones and ten times as many. POWER is an imitation on loopback that answers at once.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { ours, SCALE, show, workFolder } from '../harness.mjs';

const folder = workFolder('fetch');
const DAYS = [2017, 2018, 2019].flatMap((year) => Array.from({ length: 365 }, (_, day) => `${year},${day + 1}`));

const server = createServer((request, reply) => {
  const { parameters, latitude, longitude } = Object.fromEntries(new URL(request.url, 'http://127.0.0.1').searchParams);
  const names = parameters.split(',');
  const header = [
    `Location: latitude  ${latitude}   longitude ${longitude} `,
    'The value for missing data: -999 ',
    ...names.map((name) => `${name}     Made up (none) `),
  ];
  const rows = DAYS.map((day, at) => [day, ...names.map(() => (at % 97) / 4)].join());
  reply.end(['-BEGIN HEADER-', ...header, '-END HEADER-', `YEAR,DOY,${parameters}`, ...rows, ''].join('\r\n'));
}).listen(0, '127.0.0.1');
await once(server, 'listening');

function squares(count) {
  const features = Array.from({ length: count }, (_, id) => {
    const [west, south] = [-105 + 0.4 * (id % 50), 32 + 0.4 * Math.floor(id / 50)];
    const ring = [0, 1, 2, 3, 0].map((corner) => [west + (corner % 3 ? 0.4 : 0), south + (corner > 1 ? 0.4 : 0)]);
    return { type: 'Feature', properties: { id }, geometry: { type: 'Polygon', coordinates: [ring] } };
  });
  const file = join(folder, 'zones.geojson');
  writeFileSync(file, JSON.stringify({ type: 'FeatureCollection', features }));
  return ['--zones', file, '--id', 'id', '--years', '2017-2019', '--quiet'];
}

const services = {
  power: [
    '--base-url',
    `http://127.0.0.1:${server.address().port}`,
    '--cache',
    join(folder, 'cache'),
    '--refresh',
    '--out',
    join(folder, 'weather.csv'),
  ],
  'earth-engine': ['--paper', 'a', '--crop', 'corn', '--out', join(folder, 'script.js')],
};
try {
  for (const [service, options] of Object.entries(services)) {
    const seconds = [];
    for (const count of [100, 1000].map((size) => Math.ceil(size * SCALE))) {
      const run = await ours(['fetch', service, ...squares(count), ...options]);
      seconds.push(run.seconds);
      show(`${service}, ${count} zones, three years: time`, run.seconds, 's');
      show(`${service}, ${count} zones, three years: memory`, run.megabytes, 'MB');
    }
    show(`${service}: ten times the zones cost`, seconds[1] / seconds[0], '×', { atMost: 12 });
  }
} finally {
  server.close();
}
