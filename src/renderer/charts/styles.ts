/** How each signal of a chart looks, and in what unit it is shown. */
import type { Chart, Trace } from '../../core/analysis/chart-layout.ts';
import { unitOf, type Channels } from '../model/chart-edits.ts';
import { COLOURS, DASHES, type LineStyle } from '../model/line-style.ts';
import type { ShownRun } from '../model/shown-runs.ts';

/** The signals that share a plot as equals, and so must be told apart. */
export function peersOf({ traces, lanes }: Chart): Trace[] {
  return lanes ? [] : traces.filter(({ form }) => !form);
}

/** Colour stands for the run, and among several signals, dashes for the signal. One run alone lends them colours too. */
export function styleOf(chart: Chart, trace: Trace, run: LineStyle, runCount: number): LineStyle {
  const peers = peersOf(chart);
  const place = peers.indexOf(trace);
  if (peers.length < 2 || place < 0) return { color: run.color, dash: run.dash };
  const color = runCount > 1 ? run.color : COLOURS[(COLOURS.indexOf(run.color) + place) % COLOURS.length];
  return { color, dash: place === 0 ? [] : DASHES[place - 1] };
}

/** The sample beside a signal's name. There is none where the signal is alone. */
export function swatchOf(chart: Chart, trace: Trace, runs: readonly ShownRun[]): LineStyle | null {
  if (trace.form === 'limit') return { color: 'var(--danger)', dash: [] };
  if (trace.form === 'shaded') return { color: 'var(--ghost)', dash: [] };
  if (peersOf(chart).length < 2) return null;
  const { color, dash } = styleOf(chart, trace, runs[0], runs.length);
  return { color: runs.length > 1 ? 'var(--text)' : color, dash };
}

export interface Shown {
  readonly unit: string;
  /** What its samples are multiplied by. */
  readonly factor: number;
}

export function shownAs({ inMs }: Chart, trace: Trace, channels: Channels): Shown {
  const unit = unitOf(trace, channels);
  // The timing charts are drawn before the list of signals has come.
  const isSeconds = unit === 's' || (channels.size === 0 && trace.unit === undefined);
  return inMs && isSeconds ? { unit: 'ms', factor: 1000 } : { unit, factor: 1 };
}
