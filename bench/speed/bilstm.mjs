// Paper B's network against Keras and PyTorch, and two-stage TrAdaBoost.R2 against the fits that ADAPT would make.
import { evaluate, simulate } from '../../dist/index.js';
import { goal, oursFitting, peerSeconds, show } from '../harness.mjs';
import { countyTable } from '../tables.mjs';

const EPOCHS = 100;
const ADAPT_FITS = 150;
const shape = { regions: 500, years: 12, periods: 9, variables: ['evi', 'gci', 'tmin', 'tmax', 'rain'] };
const table = countyTable('paper-b', shape, (domain) => domain === 'source');
const us = await oursFitting(table, 'bilstm', { epochs: EPOCHS }, '--preset', 'paper', '--threads', '1');
show(`${EPOCHS} epochs, 6,000 rows of 9 × 5, one core: our whole command`, us.seconds, 's');
const keras = await peerSeconds('bilstm_keras.py', [table, EPOCHS, 'one'], 'keras');
show('Keras', keras, 's');
show('  against ours', keras / us.seconds, '×', goal({ atLeast: 2 }));
const torch = await peerSeconds('bilstm_torch.py', [table, EPOCHS]);
show('PyTorch', torch, 's');
show('  against ours', torch / us.seconds, '×', goal({ atLeast: 1.2 }));

const few = countyTable('paper-b-few', shape, (domain, _, row) => domain === 'source' || row % 11 === 0);
const twoStage = await oursFitting(few, 'two-stage-tradaboost', {}, '--target', 'target');
const adapt = ADAPT_FITS * Math.min(keras, await peerSeconds('bilstm_keras.py', [table, EPOCHS, 'all'], 'keras'));
show('two-stage at its defaults', twoStage.seconds, 's');
show(`ADAPT, extrapolated from one Keras fit to ${ADAPT_FITS}`, adapt, 's');
show('  against ours', adapt / twoStage.seconds, '×', goal({ atLeast: 50 }));
show('our memory', Math.max(us.megabytes, twoStage.megabytes), 'MB', { atMost: 500 });

// What the shorter procedure costs in accuracy, at a size where the full one's 610 fits can be afforded.
const small = simulate({ shift: 'response', regions: 30, years: 10, variables: ['evi', 'rain'] });
async function errorWith(set) {
  const design = {
    target: ['target'],
    testYears: [2019, 2020, 2021],
    targetLabels: [0.2],
    repeats: 2,
    baselines: false,
  };
  const { summary } = await evaluate(small, {
    ...design,
    methods: ['two-stage-tradaboost'],
    set: { learner: 'dnn', widths: [32], members: 1, ...set },
  });
  return summary.at(-1).rmse;
}
const [short, full] = [
  await errorWith({}),
  await errorWith({ full: true, warmStart: false, steps: 10, rounds: 10, folds: 5 }),
];
show('RMSE of the default two-stage on a small simulated shift', short, '');
show('  over that of the full procedure', short / full, '×', { atMost: 1 });
