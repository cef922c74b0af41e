import type { Channel } from '../kernel/channel.ts';
import type { Part } from '../kernel/part.ts';
import type { SelfSaving } from '../kernel/tree.ts';
import type { MeasureDefinitions } from '../scenario/measures.ts';
import { Gauge, TIME } from './gauge.ts';
import type { Summary } from './summary.ts';

/** One gauge at a time over this many rows stays in the processor's caches, which a step of physics would empty. */
const BLOCK_ROWS = 128;

export type Measured = Required<Pick<Summary, 'measures' | 'measureDetails'>>;

/** A scenario's own measures. It is shown each step's signals, so it needs none of them saved. */
export class Meter implements Part {
  readonly id = 'measures';
  readonly version = 1;
  readonly role = 'account';
  readonly state: object;
  /** The signals that the measures read. */
  readonly names: readonly string[];
  private readonly gauges: readonly Gauge[];
  private readonly labels: readonly string[];
  private readonly stepHz: number;
  /** Each has the values of `names` at a step, and then the time. The first `pending` have yet to be reduced. */
  private readonly rows: readonly Float64Array[];
  private pending = 0;
  private lastStep = 0;

  constructor(definitions: MeasureDefinitions, stepHz: number) {
    this.labels = Object.keys(definitions);
    this.gauges = Object.values(definitions).map((definition) => new Gauge(definition, stepHz));
    // A snapshot holds no rows: they are reduced before the gauges are saved.
    const rows: SelfSaving = { save: () => this.reduce(), load: () => this.forget() };
    this.state = { rows, gauges: this.gauges.map(({ state }) => state) };
    this.names = [...new Set(this.gauges.flatMap(({ names }) => names))].filter((name) => name !== TIME);
    this.stepHz = stepHz;
    this.rows = Array.from({ length: this.isIdle ? 0 : BLOCK_ROWS }, () =>
      new Float64Array(this.names.length + 1).fill(NaN),
    );
    for (const gauge of this.gauges) gauge.bind((name) => [...this.names, TIME].indexOf(name));
  }

  get isIdle(): boolean {
    return this.gauges.length === 0;
  }

  /** Where the next step's values go, before `take`. One that is never written has no value. */
  get row(): Float64Array {
    return this.rows[this.pending];
  }

  /** Steps come one after another. */
  take(step: number): void {
    this.row[this.names.length] = step / this.stepHz;
    this.lastStep = step;
    if (++this.pending === BLOCK_ROWS) this.reduce();
  }

  figures(signals: readonly Channel[], steps: number): Measured {
    this.reduce();
    const readings = this.gauges.map((gauge) => gauge.read(signals, steps));
    return {
      measures: Object.fromEntries(this.labels.map((label, i) => [label, readings[i].value])),
      measureDetails: Object.fromEntries(this.labels.map((label, i) => [label, readings[i].detail])),
    };
  }

  /** A signal may have come and gone with the steps that were left behind. */
  private forget(): void {
    this.pending = 0;
    for (const row of this.rows) row.fill(NaN);
  }

  private reduce(): void {
    const { rows, pending } = this;
    const firstStep = this.lastStep - pending + 1;
    for (const gauge of this.gauges) for (let i = 0; i < pending; i++) gauge.add(rows[i], firstStep + i);
    this.pending = 0;
  }
}
