import { expect, it } from 'vitest';
import { evaluate } from '../../src/commands/evaluate.ts';
import { describeReal, realData } from '../support/real-data.ts';

async function errors(table, options) {
  const { summary } = await evaluate(realData(`tables/${table}.csv`), options);
  return Object.fromEntries(
    summary.filter(({ split }) => split === undefined).map(({ method, rmse }) => [method, rmse]),
  );
}

describeReal('models on real tables', () => {
  const corn = { source: ['ETF'], target: ['GP'], testYears: [2019, 2020, 2021], baselines: false };

  it('auto beats the forest without target yields', async () => {
    const { auto, forest } = await errors('corn-plains', { ...corn, methods: ['auto', 'forest'] });
    expect(auto).toBeLessThan(forest);
  });

  it("auto beats the regions' own mean and trend with a full history", async () => {
    const { auto, mean, trend } = await errors('corn-plains', {
      ...corn,
      methods: ['auto', 'mean', 'trend'],
      targetLabels: [1],
    });
    expect(auto).toBeLessThan(0.9 * Math.min(mean, trend));
  });

  it('auto beats the forest on plots', async () => {
    const { auto, forest } = await errors('wheat-plots', { holdout: 0.2, labels: [0.05], methods: ['auto', 'forest'] });
    expect(auto).toBeLessThan(0.9 * forest);
  });
});
