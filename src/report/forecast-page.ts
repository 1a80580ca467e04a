import { distinctSorted, pick } from '../base/arrays.ts';
import { counted, listed } from '../base/wording.ts';
import { Role, rowsIn } from '../evaluate/problem.ts';
import type { Forecast } from '../forecast/forecast.ts';
import type { GroupTotal } from '../forecast/group-totals.ts';
import type { Prediction } from '../forecast/model.ts';
import { methodColours } from './figures/colours.ts';
import { type Lead, type Section, stack } from './page/blocks.ts';
import { decimal, percent, span } from './page/numbers.ts';
import { pageText } from './page/page.ts';
import { domainsOf, type Scene, type Setting, sceneOf, subjectOf } from './scene.ts';
import {
  coverageFigure,
  densityScatters,
  errorMaps,
  errorsByYear,
  methodsTable,
  scoreOf,
  type Test,
} from './sections/accuracy.ts';
import { domainsSection } from './sections/domains.ts';
import { predictionsSection } from './sections/predictions.ts';
import { readingSection } from './sections/reading.ts';
import { highestTable, rankingTable, targetByYear, totalsTable, yearsFigure } from './sections/totals.ts';
import { trainingSection } from './sections/training.ts';
import { whySection } from './sections/why.ts';
import { widthMap, yieldMap } from './sections/yields.ts';

const SIMULATED =
  'These data are simulated, by a small crop-growth model. No place, yield or forecast on this page is real.';

const OUTCOMES = {
  beats: { tone: 'good', label: 'Beats the local baseline' },
  unclear: { tone: 'caution', label: 'Not clearly better than the local baseline' },
  loses: { tone: 'bad', label: 'No better than the local baseline' },
  unknown: { tone: 'caution', label: 'Not tested on local yields' },
} as const;

const UNTESTED = {
  outcome: 'unknown',
  headline: 'This forecast was made without a test, so its error is unknown.',
  details: ['Run it without --no-intervals for intervals and a verdict.'],
} as const;

const TESTED_ON = {
  'target records': "The target's own yields, hidden in turn",
  rehearsal: 'Source regions standing in for the target',
  'source only': "The source's yields, hidden in turn",
};

function leadOf(
  scene: Scene,
  { verdict, model, problem }: Forecast,
  latest: readonly Prediction[],
  total?: GroupTotal,
): Lead {
  const { table, measure } = scene;
  const { outcome, headline, details } = verdict ?? UNTESTED;
  const [{ year }] = latest;
  const domains = new Set(latest.map(({ domain }) => domain));
  const measured = rowsIn(problem, Role.record).filter(
    (row) => table.year[row] === year && domains.has(table.domain[row]),
  );
  const flagged = latest.filter(({ flags }) => flags.length > 0);
  const [digits, unit] = [measure.digits, measure.unit];
  return {
    ...OUTCOMES[outcome],
    headline,
    figures: [
      total !== undefined && {
        value: decimal(total.yield, digits),
        unit,
        label: `Mean yield in ${year}${total.measured > 0 ? ', measured places included' : ''}${total.lower === undefined ? '' : `; ${percent(model.calibration?.level ?? 0)} interval ${measure.interval(total)}`}`,
      },
      verdict?.expectedError !== undefined && {
        value: verdict.expectedError.toLocaleString('en-US', {
          minimumSignificantDigits: 3,
          maximumSignificantDigits: 3,
        }),
        unit,
        label: `${outcome === 'unknown' ? 'Least error' : 'Error'} to expect in one place (RMSE)`,
      },
      {
        value: decimal(latest.length),
        unit: '',
        label: `${latest.length === 1 ? 'Place' : 'Places'} predicted in ${year}`,
      },
    ],
    details: [
      ...details,
      flagged.length > 0 &&
        `${counted(flagged.length, 'prediction')} for ${year} flagged: ${listed([...new Set(flagged.flatMap(({ flags }) => flags))])}.`,
    ],
    map: yieldMap(scene, latest, measured, `By the method ${model.method}`),
  };
}

function testSection(scene: Scene, { hindcasts: [hindcast], model, coverage }: Forecast): Section {
  const section = { id: 'test', title: 'How it tested' };
  if (!hindcast) return { ...section, parts: [] };
  const { rows, actual, basis, forward } = hindcast;
  const { table } = scene;
  const tests: Test[] = Object.entries({ [model.method]: hindcast.predicted, ...hindcast.baselines })
    .filter(([method]) => forward || method !== 'trend' || method === model.method)
    .map(([method, values]) => ({
      id: method,
      method,
      pairs: rows.map((row, at) => ({
        row,
        predicted: (method === model.method ? hindcast.predicted : values)[at],
        actual: actual[at],
      })),
    }));
  const colourOf = methodColours([model.method]);
  const years = distinctSorted(pick(table.year, rows));
  const scores = tests.map(({ method, pairs }) => ({
    method,
    colour: colourOf(method),
    splits: years.map((year) => scoreOf(pairs.filter(({ row }) => table.year[row] === year))),
    overall: scoreOf(pairs),
  }));
  const line = {
    name: model.method,
    colour: colourOf(model.method),
    points: coverage.map(({ year, covered }) => [year, covered] as const),
  };
  return {
    ...section,
    introduction: `Known yields were hidden and forecast${forward ? ' from earlier years' : ''}, by the model and by simple baselines.${basis === 'target records' ? '' : ' None of them is from the target, whose own errors may be larger.'}`,
    parts: [
      methodsTable(
        scene,
        { id: 'methods', title: 'The model and the baselines' },
        years.map(String),
        'All years together',
        scores,
      ),
      ...densityScatters(scene, tests.slice(0, 1), TESTED_ON[basis]),
      ...errorMaps(scene, tests.slice(0, 1), TESTED_ON[basis]),
      forward &&
        years.length > 1 &&
        errorsByYear(
          scene,
          scores.map(({ method, colour, splits }) => ({
            name: method,
            colour,
            points: splits.map(({ rmse }, at) => [years[at], rmse]),
          })),
          TESTED_ON[basis],
        ),
      coverage.length > 0 &&
        coverageFigure(
          [line],
          model.calibration?.level ?? 0,
          "Each year's intervals were calibrated on the other years of the test",
        ),
    ],
  };
}

function truthSection(scene: Scene, method: string, latest: readonly Prediction[], truth: Float64Array): Section {
  const tests = [
    { id: 'truth', method, pairs: latest.map(({ row, predicted }) => ({ row, predicted, actual: truth[row] })) },
  ];
  const subtitle = "The target's simulated yields";
  return {
    id: 'truth',
    title: 'Against the hidden yields',
    introduction: 'A simulation knows the yields that the model never saw. A real forecast has no such section.',
    parts: [...densityScatters(scene, tests, `${subtitle}, ${latest[0].year}`), ...errorMaps(scene, tests, subtitle)],
  };
}

function pageOf(scene: Scene, forecast: Forecast, truth?: Float64Array): string {
  const { table, measure } = scene;
  const { model, problem, diagnostics, predictions, counts, totals, ranking } = forecast;
  const years = distinctSorted(predictions.map(({ year }) => year));
  const year = years[years.length - 1];
  const latest = predictions.filter((prediction) => prediction.year === year);
  const byYear = targetByYear(forecast);
  const level = model.calibration?.level ?? 0;
  const sources = listed(domainsOf(scene, scene.sourceRows), 4);
  const given = [
    counts.source > 0 &&
      `${counted(counts.source, 'yield')} from ${truth ? 'a wetter region' : sources || 'elsewhere'}`,
    counts.records > 0 && counted(counts.records, 'local yield'),
  ];
  const { digits } = measure;
  const { method } = model;
  const fit = { method, model, problem, diagnostics };
  const rounds = (diagnostics.pseudoLabels ?? []).map(({ tolerance, rows }, round) => ({
    method,
    round,
    tolerance,
    accepted: rows.length,
    checked: 0,
    rmse: Number.NaN,
  }));
  return pageText({
    kind: 'Yield forecast',
    title: truth
      ? `A simulated region without records, ${year}`
      : `Yield forecast for ${subjectOf(
          scene,
          latest.map(({ row }) => row),
          String(year),
        )}`,
    subtitle: `${counted(counts.predicted, 'prediction')} for ${span(years)}, given ${given.filter(Boolean).join(' and ')}`,
    notice: truth && SIMULATED,
    lead: leadOf(
      scene,
      forecast,
      latest,
      byYear.find((total) => total.year === year),
    ),
    sections: [
      {
        id: 'forecast',
        title: 'The forecast',
        parts: [
          stack([
            yearsFigure(scene, byYear) ?? (!ranking && highestTable(scene, latest)),
            ranking && rankingTable(scene, ranking),
            totals &&
              totalsTable(
                scene,
                totals.filter((total) => total.year === year),
              ),
          ]),
          widthMap(scene, latest, level),
        ],
      },
      testSection(scene, forecast),
      ...(truth ? [truthSection(scene, model.method, latest, truth)] : []),
      whySection(scene, fit),
      domainsSection(scene, [fit], predictions),
      trainingSection(scene, [fit], rounds, methodColours([method])),
      predictionsSection(
        scene,
        `Yields in ${measure.unit}${level > 0 ? `, with the bounds of the ${percent(level)} interval` : ''}.`,
        predictions,
        [
          { name: 'Predicted', digits, cellOf: ({ predicted }) => predicted },
          { name: 'Lower', digits, cellOf: ({ lower }) => lower },
          { name: 'Upper', digits, cellOf: ({ upper }) => upper },
          { name: 'Pseudo-label', digits, cellOf: ({ pseudoLabel }) => pseudoLabel },
          { name: 'Flags', cellOf: ({ flags }) => flags.join('; ') },
        ],
      ),
      readingSection(scene, {
        counts: [
          ['Source yields', counts.source],
          ['Target yields', counts.records],
          ['Rows predicted', counts.predicted],
          ['Rows not used', table.count - counts.source - counts.records - counts.predicted],
          ['Predictors used', model.predictors.length],
          ['Blank values imputed', counts.imputed],
        ],
        notes: forecast.notes,
        methods: [model],
      }),
    ],
  });
}

/** Does what needs no model, and returns a function that finishes the page. `truth` is a simulation's yields. */
export function forecastPage(setting: Setting, truth?: Float64Array): (forecast: Forecast) => string {
  const scene = sceneOf(setting);
  return (forecast) => pageOf(scene, forecast, truth);
}
