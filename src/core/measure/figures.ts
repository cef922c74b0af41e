/** Reads the table of measures off a summary. What was not measured is null, even where the summary has a 0. */
import { CONTROLLER_LOST, METRICS, OWN, USUAL_METRICS, type Metric } from '../scenario/figures.ts';
import type { Check, MeasureDetail, Summary } from './summary.ts';
import { whyOffRoute } from './tracking.ts';

/** A summary that has yet to be judged. */
export type Facts = Omit<Summary, 'checks' | 'passed' | 'failures'>;

/** Values by metric key. */
export type Figures = Readonly<Record<string, number | null>>;

/** Timing figures stand beside latencies, so they are offered in the same unit. */
const IN_MILLISECONDS = /^(timing\.(?:maxCommandAge|discarded))Ms$/;

/** The figures that a measured run may have. */
const IN_A_LOG = /^(steps|timeS|vehicle\..*|timing\.(sent|timeouts|timeoutCount|maxCommandAge.*))$/;

export function valueOf(summary: Facts, key: string): number | null {
  return whyUnmeasured(summary, key) ? null : written(summary, key);
}

function written(summary: Facts, key: string): number | null {
  if (key.startsWith('ending.')) return Number(key === `ending.${summary.ending}`);
  if (key === CONTROLLER_LOST) return Number(summary.lostStep !== undefined);
  if (key === 'timing.timeouts') return written(summary, 'timing.timeoutCount');
  const path = key.replace(IN_MILLISECONDS, '$1S');
  const field = path
    .split('.')
    .reduce<unknown>((node, name) => (node as Record<string, unknown> | null)?.[name], summary);
  const value = Array.isArray(field) ? field.length : field;
  return typeof value === 'number' && Number.isFinite(value) ? value * (path === key ? 1 : 1000) : null;
}

function detailOf({ measureDetails }: Partial<Facts>, key: string): MeasureDetail | undefined {
  return key.startsWith(OWN) ? measureDetails?.[key.slice(OWN.length)] : undefined;
}

/** The least that a figure may be, where it is not known exactly. */
export function leastOf(summary: Partial<Facts>, key: string): number | undefined {
  return detailOf(summary, key)?.least;
}

/** What to say beside such a figure. */
export const ROUGH = 'Up to 0.4% too high, as a p95 of over 40,000 samples. "furrow measure" gives it exactly.';

export const NEVER_STOPPED = 'The vehicle was asked to stop, and never did.';

/** A sentence, or nothing if the figure was measured. */
export function whyUnmeasured(summary: Facts, key: string): string | undefined {
  const { timing, path, stop, unfinishedStop, timeS } = summary;
  // Release 0.1.0 did not say, and gave 0 where there was no path.
  const unmeasured = summary.unmeasured ?? (path?.maxErrorM === 0 ? ['path'] : []);
  const [group] = key.split('.');
  if (key.startsWith(OWN)) return detailOf(summary, key)?.missing;
  if (summary.source === 'log' && (!IN_A_LOG.test(key) || written(summary, key) === null))
    return 'The log does not show it.';
  if ((group === 'path' && unmeasured.includes(group)) || (group === 'route' && !summary.route))
    return 'There was no route to keep to.';
  if (group === 'farm' && unmeasured.includes(group)) return 'The ground keeps no marks. Set world.marks to true.';
  if (group === 'stop' && stop === undefined) return 'The release that saved this run did not measure stops.';
  if (group === 'stop' && !stop) {
    return unfinishedStop ? NEVER_STOPPED : 'The vehicle was not asked to stop while it moved.';
  }
  if (/^timing\.(latency|maxCommandAge)/.test(key) && timing.fates?.applied === 0) return 'No command was applied.';
  if (key === 'timing.lowWater' && timeS <= 1) return 'It counts only after the first second.';
  return whyOffRoute(summary.route, key);
}

/** The step to look at when a figure is too high, or too low. One that no step stands for gives the last. */
export function worstStepOf(summary: Facts, key: string, side: 'high' | 'low'): number {
  const { timing, stop, unfinishedStop, steps } = summary;
  if (whyUnmeasured(summary, key)) return (key.startsWith('stop.') ? unfinishedStop?.step : undefined) ?? steps;
  const detail = detailOf(summary, key);
  if (detail) return detail[`${side}Step`];
  if (key === CONTROLLER_LOST) return summary.lostStep ?? steps;
  if (key === 'stop.peakDecelerationMps2') return stop!.hardestStep ?? stop!.step;
  if (key.startsWith('stop.')) return stop!.step;
  if (key === 'timing.hiddenSilences') return timing.hiddenSilences[0]?.step ?? steps;
  if (key.startsWith('timing.timeout')) {
    return timing.timeouts?.toSorted((a, b) => b.durationS - a.durationS)[0]?.step ?? timing.worstStep;
  }
  const extreme = key
    .replace(IN_MILLISECONDS, '$1S')
    .replace('rmsError', 'maxError')
    .replace(/latency\..*/, 'latency.total.maxMs')
    .replace('repeatedTicks', 'maxCommandAgeS');
  return summary.peakSteps?.[extreme] ?? steps;
}

/**
 * What is worth showing of some runs: their own measures, then whatever else they bound, then the usual figures. A
 * bound with only a least value says that less is worse.
 */
export function metricsOf(summaries: readonly Summary[]): Metric[] {
  const checks = new Map<string, Check>(summaries.flatMap(({ checks = [] }) => checks.map((each) => [each.key, each])));
  const own = summaries
    .flatMap(({ measureDetails = {} }) => Object.entries(measureDetails))
    .map(([label, { unit, by }]): Metric => ({
      key: OWN + label,
      label,
      unit,
      ...(by === 'min' && { lowIsBad: true }),
    }));
  const bounded = METRICS.filter((metric) => checks.has(metric.key) && !USUAL_METRICS.includes(metric));
  const distinct = new Map([...own, ...bounded, ...USUAL_METRICS].map((metric) => [metric.key, metric]));
  return [...distinct.values()].map((metric) => {
    const { min, max } = checks.get(metric.key) ?? {};
    if ((min === undefined) === (max === undefined)) return metric;
    const { lowIsBad: _, ...plain } = metric;
    return max === undefined ? { ...plain, lowIsBad: true } : plain;
  });
}

export function figuresOf(summary: Summary, metrics: readonly Metric[] = metricsOf([summary])): Figures {
  return Object.fromEntries(metrics.map(({ key }) => [key, valueOf(summary, key)]));
}
