import {
  chartSchema,
  layoutSchema,
  MAX_CHARTS,
  type Axis,
  type Chart,
  type ChartLayout,
  type Distance,
  type Signal,
} from '../../core/analysis/chart-layout.ts';
import { isDerivedKey } from '../../core/analysis/derived.ts';
import { InputError } from '../../core/errors.ts';
import { didYouMeanOneOf } from '../../core/suggest.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { chartOf, titledApart, withSignal, withTraces } from './chart-edits.ts';
import { SUPPLIED_LAYOUTS } from './chart-layouts.ts';
import { Slice } from './slice.ts';

/** A dialog of the charts, with what it is about. */
export type ChartDialog =
  | { readonly kind: 'signal' | 'x' | 'axes'; readonly chart: Chart }
  | { readonly kind: 'derive'; readonly chart?: Chart; readonly from?: Signal; readonly replaces?: string }
  | { readonly kind: 'name' | 'figure' };

interface ChartsState extends ChartLayout {
  /** The other layouts that the user has made or changed. */
  readonly shelved: readonly ChartLayout[];
  /** The layout that the user last chose, which returns when no scenario asks for another. */
  readonly chosen: string;
  /** What the open run's scenario asked for, as JSON. It is obeyed once, so the user can still choose otherwise. */
  readonly asked: string;
  /** The step of the second cursor. */
  readonly second: number | null;
  /** Other runs' values are given as differences from the open run's. */
  readonly relative: boolean;
  /** A run that stands out, while the others fade. */
  readonly highlighted: string | null;
  readonly dialog: ChartDialog | null;
}

const [DEFAULT_LAYOUT] = SUPPLIED_LAYOUTS;

/** Which charts are shown. A layout names signals and never runs, so it suits any run. Every change is remembered. */
export class ChartsSlice extends Slice<ChartsState> {
  protected current: ChartsState = {
    ...DEFAULT_LAYOUT,
    shelved: [],
    chosen: DEFAULT_LAYOUT.name,
    asked: 'null',
    second: null,
    relative: false,
    highlighted: null,
    dialog: null,
  };

  override connect(): void {
    this.remember('charts', ['name', 'along', 'charts', 'shelved', 'chosen', 'asked']);
    const listOf = <Item>(stored: readonly Item[]): Item[] => [stored].flat() as Item[];
    this.set({
      charts: listOf(this.state.charts).filter((chart) => chartSchema.safeParse(chart).success),
      shelved: listOf(this.state.shelved).filter((layout) => layoutSchema.safeParse(layout).success),
    });
    this.workbench.view.subscribe(({ runId }, before) => {
      if (runId !== null && runId !== before.runId) void this.#followScenario(runId);
    });
  }

  /** The user's charts, less those for a policy that no shown run has. */
  get visible(): readonly Chart[] {
    const { shown } = this.workbench.view;
    return this.state.charts.filter(({ under }) => !under || shown.some((run) => run.summary.delivery === under));
  }

  /** The distance that the charts run along. It is time instead while the open run has no such signal. */
  get along(): Distance | undefined {
    return this.state.along && this.canRunAlong(this.state.along) ? this.state.along : undefined;
  }

  get names(): string[] {
    const own = [...this.state.shelved, this.state].map(({ name }) => name).sort();
    return [...new Set([...SUPPLIED_LAYOUTS.map(({ name }) => name), ...own])];
  }

  get layout(): ChartLayout {
    const { name, along, charts } = this.state;
    return { name, along, charts };
  }

  canRunAlong(along: Distance): boolean {
    const { signals, view } = this.workbench;
    return signals.state.byRun.get(view.state.runId ?? '')?.some(({ key }) => key === along) ?? true;
  }

  /** Adds a chart before another, or at the bottom. One that is there already moves. */
  add(chart: Chart, before?: Chart): void {
    if (chart === before) return;
    const isSame = (other: Chart): boolean => JSON.stringify(other) === JSON.stringify(chart);
    const others = this.state.charts.filter((other) => !isSame(other));
    if (others.length >= MAX_CHARTS) throw new InputError(`A layout holds ${MAX_CHARTS} charts. Remove one first.`);
    const place = others.findIndex(({ title }) => title === before?.title);
    this.set({ charts: others.toSpliced(place < 0 ? others.length : place, 0, titledApart(chart, others)) });
    this.workbench.layout.showPanel('charts');
  }

  addBelow(chart: Chart, { title }: Chart): void {
    const { charts } = this.state;
    this.add(chart, charts[charts.findIndex((other) => other.title === title) + 1]);
  }

  /** One place up or down, among those that are shown. */
  shift(chart: Chart, by: -1 | 1): void {
    const neighbour = this.visible[this.visible.indexOf(chart) + by];
    if (neighbour) this.add(by < 0 ? chart : neighbour, by < 0 ? neighbour : chart);
  }

  change({ title }: Chart, changes: Partial<Chart>): void {
    const others = this.state.charts.filter((other) => other.title !== title);
    const changed = (chart: Chart): Chart =>
      chart.title === title ? titledApart({ ...chart, ...changes }, others) : chart;
    this.set({ charts: this.state.charts.map(changed) });
  }

  discardChart(chart: Chart): void {
    const next = this.state.charts[this.state.charts.indexOf(chart) + 1];
    this.set({ charts: this.state.charts.filter(({ title }) => title !== chart.title) });
    const action = { label: 'Undo', run: () => this.add(chart, next) };
    if (chart.traces.length > 1 || isDerivedKey(chart.traces[0].key))
      this.workbench.toast(`Removed the chart ${chart.title}.`, { action });
  }

  /** Lanes are for counts alone, so a signal that is put on them gets a chart of its own. */
  addSignal(chart: Chart | undefined, signal: Signal, axis?: Axis): void {
    if (!chart || chart.lanes) return this.add(chartOf(signal));
    this.change(chart, withSignal(chart, signal, this.workbench.signals.state.byKey, axis));
    this.workbench.layout.showPanel('charts');
  }

  removeSignal(chart: Chart, key: string): void {
    const traces = chart.traces.filter((trace) => trace.key !== key);
    if (traces.length > 0) this.change(chart, withTraces(chart, traces));
    else this.set({ charts: this.state.charts.filter(({ title }) => title !== chart.title) });
  }

  setAlong(along: Distance | undefined): void {
    this.set({ along });
  }

  setSecondCursor(second: number | null): void {
    this.set({ second });
  }

  setRelative(relative: boolean): void {
    this.set({ relative });
  }

  highlight(highlighted: string | null): void {
    this.set({ highlighted });
  }

  /** Null closes it. */
  openDialog(dialog: ChartDialog | null): void {
    this.set({ dialog });
    if (dialog) this.workbench.layout.showPanel('charts');
  }

  choose(name: string): void {
    this.#show(this.#find(name) ?? DEFAULT_LAYOUT);
    this.set({ chosen: this.state.name });
  }

  /** Keeps the charts under a new name. A supplied layout that they began as goes back to how it came. */
  keepAs(name: string): void {
    if (this.#find(name)) throw new InputError(`There is a layout called ${name}. Choose another name.`);
    if (!suppliedAs(this.state.name)) this.#show({ ...this.layout, name });
    this.set({ name, chosen: name });
  }

  /** A supplied layout goes back to how it came, and one of the user's is deleted. */
  discard(): void {
    const { layout } = this;
    const supplied = suppliedAs(layout.name);
    this.#show(supplied ?? this.#find(DEFAULT_LAYOUT.name)!);
    this.set({ shelved: this.state.shelved.filter(({ name }) => name !== layout.name), chosen: this.state.name });
    const action = { label: 'Undo', run: () => this.#show(layout) };
    this.workbench.toast(`${supplied ? 'Reset' : 'Deleted'} the layout ${layout.name}.`, { action });
  }

  saveFile(): Promise<void> {
    const { layout } = this;
    return this.workbench.saveAs('layout', `${layout.name}.charts`, () => `${JSON.stringify(layout, null, 2)}\n`);
  }

  async openFile({ token }: FileGrant): Promise<void> {
    this.#adopt(await this.workbench.call('charts.readLayout', { file: token }));
    this.set({ chosen: this.state.name });
    this.workbench.layout.showPanel('charts');
  }

  async #followScenario(runId: string): Promise<void> {
    // If the run cannot be read, the panels that draw it say so.
    const wanted = await this.workbench.call('charts.layoutOf', { runId }).catch(() => null);
    const asked = JSON.stringify(wanted);
    if (runId !== this.workbench.view.state.runId || asked === this.state.asked) return;
    this.set({ asked });
    if (wanted !== null && typeof wanted !== 'string') return this.#adopt(wanted);
    const layout = this.#find(wanted ?? this.state.chosen);
    if (layout) return this.#show(layout);
    if (wanted === null) return;
    const advice = didYouMeanOneOf(wanted, this.names);
    this.workbench.toast(`The scenario's charts are "${wanted}", and there is no such layout. ${advice}`, {
      tone: 'warning',
    });
  }

  /** A file never overwrites a different layout of the same name: it stands beside it, with a number. */
  #adopt(layout: ChartLayout): void {
    const textOf = (each: ChartLayout): string => JSON.stringify({ ...layoutSchema.parse(each), name: '' });
    const isTaken = (name: string): boolean => textOf(this.#find(name) ?? layout) !== textOf(layout);
    let { name } = layout;
    for (let copy = 2; isTaken(name); copy++) name = `${layout.name.slice(0, 190)} (${copy})`;
    this.#show({ ...layout, name });
  }

  #find(name: string): ChartLayout | undefined {
    const layouts = [this.layout, ...this.state.shelved, ...SUPPLIED_LAYOUTS];
    return layouts.find((layout) => layout.name.toLowerCase() === name.toLowerCase());
  }

  /** The layout that it takes the place of is shelved, unless that is just as it was supplied. */
  #show({ name, along, charts }: ChartLayout): void {
    const isOwn = (layout: ChartLayout): boolean => JSON.stringify(layout) !== JSON.stringify(suppliedAs(layout.name));
    const shelved = [...this.state.shelved, this.layout].filter((other) => other.name !== name && isOwn(other));
    this.set({ name, along, charts, shelved });
  }
}

export function suppliedAs(name: string): ChartLayout | undefined {
  return SUPPLIED_LAYOUTS.find((layout) => layout.name === name);
}
