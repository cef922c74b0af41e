import type { Delivery } from '../../core/scenario/schema.ts';
import { Slice } from './slice.ts';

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

export function chartOf(key: string): Chart {
  return { title: key, traces: [{ key, label: key }] };
}

export function keysOf(charts: readonly Chart[]): string[] {
  return [...new Set(charts.flatMap(({ traces }) => traces.map(({ key }) => key)))];
}

/** Which charts are shown. A chart names signals and never runs, so the list suits any run. It is remembered. */
export class ChartsSlice extends Slice<{ readonly charts: readonly Chart[] }> {
  protected current = { charts: TIMING_CHARTS };

  override connect(): void {
    this.remember('charts', ['charts']);
  }

  /** The user's charts, less those for a policy that no shown run has. */
  get visible(): readonly Chart[] {
    const { shown } = this.workbench.view;
    return this.state.charts.filter(({ under }) => !under || shown.some((run) => run.summary.delivery === under));
  }

  /** Adds a chart at the bottom, or moves it there. */
  add(chart: Chart): void {
    const { layout } = this.workbench;
    this.set({ charts: [...this.#without(chart), chart] });
    layout.showPanel('charts');
  }

  remove(chart: Chart): void {
    this.set({ charts: this.#without(chart) });
  }

  raise(chart: Chart): void {
    this.set({ charts: [chart, ...this.#without(chart)] });
  }

  #without(chart: Chart): Chart[] {
    return this.state.charts.filter(({ title }) => title !== chart.title);
  }
}
