// Forests and self-training against scikit-learn. Both sides fit and predict a table that is already read.
import { availableParallelism } from 'node:os';
import { forecast, readTable } from '../../dist/index.js';
import { goal, oursFitting, peerSeconds, SCALE, show, timed } from '../harness.mjs';
import { countyTable, plotTable } from '../tables.mjs';

async function compare(label, file, options, runs, peerArgs, atLeast) {
  const { table } = await readTable(file);
  const us = await timed(runs, () => forecast(table, { ...options, intervals: false }));
  const them = await peerSeconds('forest.py', peerArgs);
  show(`${label}: ours`, 1000 * us, 'ms');
  show(`${label}: scikit-learn`, 1000 * them, 'ms');
  show('  against ours', them / us, '×', goal({ atLeast }));
}

const threads = availableParallelism();
const large = countyTable('forest', { regions: 400 }, (domain) => domain === 'source');
await compare('100 trees on 5,600 × 126', large, { method: 'forest', threads }, 3, ['fit', large, 100, threads, 1], 4);
show('our memory', (await oursFitting(large, 'forest')).megabytes, 'MB', { atMost: 400 });

const small = plotTable('small', 300, 2);
const few = { method: 'forest', set: { trees: 50 }, threads: 1 };
await compare('50 trees on 150 × 6', small, few, 201, ['fit', small, 50, 1, 21], 10);

const trial = plotTable('paper-c', 432, 4);
const selfTraining = { method: 'self-training', threads: 1 };
await compare('50 rounds of self-training, 108 + 324 plots', trial, selfTraining, 3, ['self-training', trial], 10);
const { seconds, megabytes } = await oursFitting(plotTable('many-plots', 5500 * SCALE, 5), 'self-training');
show('self-training on 5,500 plots: time', seconds, 's');
show('self-training on 5,500 plots: memory', megabytes, 'MB', { atMost: 300 });
