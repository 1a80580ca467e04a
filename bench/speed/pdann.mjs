// Paper A's network against PyTorch, on all cores. Ours is the whole command; the peer's is its fitting alone.
import { goal, oursFitting, peerSeconds, show } from '../harness.mjs';
import { countyTable } from '../tables.mjs';

const [EPOCHS, FITS] = [100, 4];
const table = countyTable('paper-a', { regions: 400 }, (domain) => domain === 'source');
const us = await oursFitting(table, 'pdann', { epochs: EPOCHS, members: FITS }, '--preset', 'paper');
show(`${FITS} fits of ${EPOCHS} epochs, 5,600 + 5,600 rows of 126: ours`, us.seconds, 's');
for (const [mode, label, atLeast] of [
  ['plain', 'PyTorch as users run it', 2],
  ['tuned', 'PyTorch with fused Adam and a process a core', 1],
]) {
  const seconds = await peerSeconds('pdann.py', [table, EPOCHS, FITS, mode]);
  show(label, seconds, 's');
  show('  against ours', seconds / us.seconds, '×', goal({ atLeast }));
}
show('our memory', us.megabytes, 'MB', { atMost: 400 });
