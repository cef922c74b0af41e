/** One run's arrivals under each delivery policy, side by side. */
import { hypot } from '../math/scalar.ts';
import type { Delivery } from '../scenario/schema.ts';
import type { Summary } from '../measure/summary.ts';
import { figuresOf, metricsOf } from '../measure/figures.ts';
import { resultOf } from '../measure/verdict.ts';
import { headingOf } from '../scenario/figures.ts';
import { piecesOf, type Recording } from './recording.ts';
import { figure, type TextTable } from './wording.ts';

export interface PolicyOutcome {
  readonly delivery: Delivery;
  /** Null, like `driftM`, if the policy could not be tried. `error` then says why. */
  readonly summary: (Summary & { readonly id: string | null }) | null;
  /** The farthest that the vehicle was from where the original run had it at the same step. */
  readonly driftM: number | null;
  readonly error: string | null;
}

/** For runs with the same step size, over the steps that both have. */
export function greatestDriftM(original: Recording, replay: Recording): number {
  let driftM = 0;
  for (const { first, last } of piecesOf({ first: 0, last: Math.min(original.summary.steps, replay.summary.steps) })) {
    const [[x0, y0], [x, y]] = [original, replay].map((run) =>
      ['vehicle.xM', 'vehicle.yM'].map((key) => run.read(key, first, last)),
    );
    for (let row = 0; row < x.length; row++) driftM = Math.max(driftM, hypot(x[row] - x0[row], y[row] - y0[row]));
  }
  return driftM;
}

/** A column for each policy. Beyond timeouts and latency, a figure that is zero throughout is left out. */
export function policyTable(outcomes: readonly PolicyOutcome[]): TextTable {
  const figures = outcomes.map(({ summary }) => summary && figuresOf(summary));
  const metrics = metricsOf(outcomes.flatMap(({ summary }) => summary ?? [])).filter(
    ({ key }) =>
      /timeout|latency/.test(key) ||
      (/^(timing|path|stop|measures)\.(?!entry|peak)/.test(key) && figures.some((row) => row?.[key])),
  );
  const results = outcomes.map(({ summary }) => (summary ? resultOf(summary) : '–'));
  const isEventful = results.some((result) => result !== '–');
  return [
    ['Delivery', ...outcomes.map(({ delivery }) => delivery)],
    ...(isEventful ? [['Result', ...results]] : []),
    ...metrics.map((metric) => [headingOf(metric), ...figures.map((row) => figure(row?.[metric.key] ?? null))]),
    ['Drift from the original path (m)', ...outcomes.map(({ driftM }) => figure(driftM))],
  ];
}
