// Models trained on the plots that `sample` chooses, against a random choice, on the same held-out real plots.
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { forecast, readTable, sample } from '../../dist/index.js';
import { DATA, mean } from '../harness.mjs';

const DRAWS = 20;
const { table } = await readTable(join(DATA, 'tables/wheat-plots.csv'));
const width = table.predictors.length;
const measured = table.region.flatMap((_, row) => (Number.isNaN(table.yield[row]) ? [] : row));
const showing = (rows) => ({ ...table, yield: table.yield.map((value, row) => (rows.has(row) ? value : Number.NaN)) });

async function error(method, harvested, held) {
  const { predictions } = await forecast(showing(new Set(harvested)), { method, intervals: false, threads: 1 });
  return Math.sqrt(
    mean(predictions.flatMap(({ row, predicted }) => (held.has(row) ? (predicted - table.yield[row]) ** 2 : []))),
  );
}

for (const count of [100, 200]) {
  const errors = { auto: [], forest: [] };
  for (let seed = 0; seed < DRAWS; seed++) {
    const lot = (row) => crc32(String(crc32(`${seed} ${row}`)));
    const order = measured.toSorted((one, other) => lot(one) - lot(other));
    const held = new Set(order.slice(0, order.length / 5));
    const pool = order.slice(held.size);
    // A row without predictors cannot be chosen, which keeps the held-out plots out of the choice.
    const inPool = new Set(pool);
    const values = table.values.map((value, at) => (inPool.has(Math.floor(at / width)) ? value : Number.NaN));
    const { chosen } = await sample({ ...showing(new Set()), values }, { count, seed });
    const choices = [chosen.map(({ row }) => row), pool.slice(0, count)];
    for (const [method, pairs] of Object.entries(errors))
      pairs.push([await error(method, choices[0], held), await error(method, choices[1], held)]);
  }
  for (const [method, pairs] of Object.entries(errors)) {
    const [ours, random] = [0, 1].map((side) => mean(pairs.map((pair) => pair[side])));
    const wins = pairs.filter(([one, other]) => one < other).length;
    const margin = (100 * (1 - ours / random)).toFixed(1);
    console.log(
      `| ${count} | \`${method}\` | ${ours.toFixed(3)} | ${random.toFixed(3)} | ${margin}% | ${wins} of ${DRAWS} |`,
    );
    if (ours >= random) process.exitCode = 1;
  }
}
