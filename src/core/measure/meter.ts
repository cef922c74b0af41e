import type { Channel } from '../kernel/channel.ts';
import type { Part } from '../kernel/part.ts';
import type { MeasureDefinitions } from '../scenario/measures.ts';
import { Gauge, TIME } from './gauge.ts';
import type { Summary } from './summary.ts';

export type Measured = Required<Pick<Summary, 'measures' | 'measureDetails'>>;

/** A scenario's own measures. As a part it reads each step's signals, so it needs none of them saved. */
export class Meter implements Part {
  readonly id = 'measures';
  readonly version = 1;
  readonly role = 'account';
  readonly state: object;
  /** All that the measures read, in the order of `row`. */
  readonly names: readonly string[];
  private readonly gauges: readonly Gauge[];
  private readonly labels: readonly string[];
  private readonly stepHz: number;
  private readonly row: Float64Array;
  private known: readonly Channel[] = [];
  /** Of each name among the signals, or -1. */
  private places: number[] = [];

  constructor(definitions: MeasureDefinitions, stepHz: number) {
    this.labels = Object.keys(definitions);
    this.gauges = Object.values(definitions).map((definition) => new Gauge(definition, stepHz));
    this.state = this.gauges.map(({ state }) => state);
    this.names = [...new Set([TIME, ...this.gauges.flatMap(({ names }) => names)])];
    this.stepHz = stepHz;
    this.row = new Float64Array(this.names.length);
    for (const gauge of this.gauges) gauge.bind((name) => this.names.indexOf(name));
  }

  get isIdle(): boolean {
    return this.gauges.length === 0;
  }

  watch(signals: readonly Channel[], values: ArrayLike<number>, step: number): void {
    if (signals !== this.known) {
      this.known = signals;
      this.places = this.names.map((name) => signals.findIndex(({ key }) => key === name));
    }
    const { row, places, gauges } = this;
    row[0] = step / this.stepHz;
    for (let i = 1; i < row.length; i++) row[i] = places[i] < 0 ? NaN : values[places[i]];
    for (let i = 0; i < gauges.length; i++) gauges[i].add(row, step);
  }

  figures(signals: readonly Channel[], steps: number): Measured {
    const readings = this.gauges.map((gauge) => gauge.read(signals, steps));
    return {
      measures: Object.fromEntries(this.labels.map((label, i) => [label, readings[i].value])),
      measureDetails: Object.fromEntries(this.labels.map((label, i) => [label, readings[i].detail])),
    };
  }
}
