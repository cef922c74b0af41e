import type { Channel } from '../kernel/channel.ts';
import { BLOCK_ROWS } from '../kernel/expression.ts';
import type { Part } from '../kernel/part.ts';
import type { SelfSaving } from '../kernel/tree.ts';
import type { MeasureDefinitions } from '../scenario/measures.ts';
import { Gauge, TIME } from './gauge.ts';
import type { Summary } from './summary.ts';
import type { RouteSummary } from './tracking.ts';

export type Measured = Required<Pick<Summary, 'measures' | 'measureDetails'>>;

/** A scenario's own measures. It is shown each step's signals, so it needs none of them saved. */
export class Meter implements Part {
  readonly id = 'measures';
  readonly version = 2;
  readonly role = 'account';
  readonly state: object;
  /** The signals that the measures read. */
  readonly names: readonly string[];
  private readonly gauges: readonly Gauge[];
  private readonly labels: readonly string[];
  private readonly stepHz: number;
  /** A column of BLOCK_ROWS for each of `names`, and then the time. A cell that is never written has no value. */
  readonly cells: Float64Array;
  /** Where in each column the next step's value goes, before `take`. The rows above it have yet to be reduced. */
  row = 0;
  private readonly readsTime: boolean;
  private lastStep = 0;

  /** `exactFor` is a number of rows up to which a percentile must be exact, whatever memory that takes. */
  constructor(definitions: MeasureDefinitions, stepHz: number, exactFor?: number) {
    this.labels = Object.keys(definitions);
    this.gauges = Object.values(definitions).map((definition) => new Gauge(definition, stepHz, exactFor));
    // A snapshot holds no rows: they are reduced before the gauges are saved.
    const rows: SelfSaving = { save: () => this.reduce(), load: () => this.forget() };
    this.state = { rows, gauges: this.gauges.map(({ state }) => state) };
    this.names = [...new Set(this.gauges.flatMap(({ names }) => names))].filter((name) => name !== TIME);
    this.stepHz = stepHz;
    this.readsTime = this.gauges.some(({ names }) => names.includes(TIME));
    this.cells = new Float64Array((this.names.length + 1) * BLOCK_ROWS).fill(NaN);
    const columns = [...this.names, TIME];
    for (const gauge of this.gauges) gauge.bind((name) => this.cells.subarray(columns.indexOf(name) * BLOCK_ROWS));
  }

  get isIdle(): boolean {
    return this.gauges.length === 0;
  }

  /** Steps come one after another. */
  take(step: number): void {
    this.lastStep = step;
    if (++this.row === BLOCK_ROWS) this.reduce();
  }

  figures(signals: readonly Channel[], steps: number, route?: RouteSummary | null, faulted = false): Measured {
    this.reduce();
    const readings = this.gauges.map((gauge) => gauge.read(signals, steps, route, faulted));
    return {
      measures: Object.fromEntries(this.labels.map((label, i) => [label, readings[i].value])),
      measureDetails: Object.fromEntries(this.labels.map((label, i) => [label, readings[i].detail])),
    };
  }

  /** A signal may have come and gone with the steps that were left behind. */
  private forget(): void {
    this.row = 0;
    this.cells.fill(NaN);
  }

  private reduce(): void {
    const { row: count, cells } = this;
    const firstStep = this.lastStep - count + 1;
    for (let i = 0; this.readsTime && i < count; i++)
      cells[this.names.length * BLOCK_ROWS + i] = (firstStep + i) / this.stepHz;
    for (const gauge of this.gauges) gauge.add(firstStep, count);
    this.row = 0;
  }
}
