// npm run bench [-- NAME…]: runs the benchmarks in bench/speed, all of them by default.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const all = readdirSync(new URL('speed', import.meta.url)).map((file) => file.replace(/\.mjs$/, ''));
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : all) {
  console.log(`\n${name}`);
  await import(`./speed/${name}.mjs`);
}
