/** Which charts are shown. A chart names channels and never runs, so the list suits any run. It is remembered. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { useShallow } from 'zustand/react/shallow';
import type { Delivery } from '../../core/scenario/schema.ts';
import { setTall, useLayout } from '../state/layout.ts';
import { useShownRuns } from '../state/shown-runs.ts';

export interface Trace {
  readonly key: string;
  readonly label: string;
  /** Colour and dashes stand for the run, so the traces of one chart differ in form. */
  readonly form?: 'shaded' | 'limit';
}

export interface Chart {
  /** Unique. */
  readonly title: string;
  readonly traces: readonly Trace[];
  /** Seconds are shown as milliseconds. */
  readonly inMs?: true;
  /** Its values are counts, which hold from step to step. */
  readonly counts?: true;
  /** Each trace has a thin lane of its own. */
  readonly lanes?: true;
  /** It is shown only while a run has this policy. */
  readonly under?: Delivery;
}

export const TIMING_CHARTS: readonly Chart[] = [
  {
    title: 'Command age',
    inMs: true,
    traces: [
      { key: 'timing.commandAgeS', label: 'Command age' },
      { key: 'timing.timeoutS', label: 'Timeout', form: 'limit' },
    ],
  },
  {
    title: 'Queue depth',
    counts: true,
    traces: [
      { key: 'timing.queueDepth', label: 'Queue depth' },
      { key: 'timing.lowWater', label: 'Low water', form: 'shaded' },
    ],
  },
  {
    title: 'Skipped and repeated',
    counts: true,
    lanes: true,
    traces: [
      { key: 'timing.repeatedTicks', label: 'Repeated ticks' },
      { key: 'timing.skippedCommands', label: 'Skipped commands' },
      { key: 'timing.skippedCycles', label: 'Skipped cycles' },
      { key: 'timing.discardedSteps', label: 'Discarded steps' },
    ],
  },
  {
    title: 'Pacing depth',
    under: 'buffered',
    traces: [
      { key: 'pacing.depth', label: 'Pacing depth' },
      { key: 'pacing.target', label: 'Target', form: 'shaded' },
    ],
  },
  { title: 'Pacing scale', under: 'buffered', traces: [{ key: 'pacing.scale', label: 'Pacing scale' }] },
  { title: 'Speed', traces: [{ key: 'vehicle.speedMps', label: 'Speed' }] },
];

export const useCharts = create(
  persist((): { charts: readonly Chart[] } => ({ charts: TIMING_CHARTS }), { name: 'charts' }),
);

export function chartOf(key: string): Chart {
  return { title: key, traces: [{ key, label: key }] };
}

/** Adds a chart at the bottom, or moves it there. */
export function addChart(chart: Chart): void {
  useCharts.setState(({ charts }) => ({ charts: [...charts.filter(({ title }) => title !== chart.title), chart] }));
  const { centre } = useLayout.getState();
  setTall(centre, false);
}

export function removeChart(chart: Chart): void {
  useCharts.setState(({ charts }) => ({ charts: charts.filter(({ title }) => title !== chart.title) }));
}

export function raiseChart(chart: Chart): void {
  useCharts.setState(({ charts }) => ({ charts: [chart, ...charts.filter(({ title }) => title !== chart.title)] }));
}

export function keysOf(charts: readonly Chart[]): string[] {
  return [...new Set(charts.flatMap(({ traces }) => traces.map(({ key }) => key)))];
}

/** The user's charts, less those for a policy that no shown run has. */
export function useVisibleCharts(): readonly Chart[] {
  const runs = useShownRuns();
  return useCharts(
    useShallow(({ charts }) => charts.filter(({ under }) => !under || runs.some((run) => run.delivery === under))),
  );
}
