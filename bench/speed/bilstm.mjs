// Paper B's network against Keras and PyTorch, and two-stage TrAdaBoost.R2 against the fits that ADAPT would make.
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
