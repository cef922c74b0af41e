import type { Channel } from '../kernel/channel.ts';
import { compileExpression, type Evaluate, type Expression } from '../kernel/expression.ts';
import { ZERO } from '../math/scalar.ts';
import { MAX_DURATION_S } from '../scenario/fields.ts';
import type { MeasureDefinition } from '../scenario/measures.ts';
import { didYouMean } from '../suggest.ts';
import type { MeasureDetail } from './summary.ts';
import { UpperTail } from './upper-tail.ts';

/** Not a signal, but an expression may read it as one. */
export const TIME = 'timeS';

/** Works out one of a scenario's measures from rows of signals, live or saved, in constant memory. */
export class Gauge {
  readonly names: readonly string[];
  readonly state = {
    samples: 0,
    /** Of the values, or of their squares, as the reducer needs. */
    sum: ZERO,
    low: Infinity,
    lowStep: 0,
    high: -Infinity,
    highStep: 0,
    last: ZERO,
    lastStep: 0,
    tail: {} as UpperTail | object,
  };
  private readonly definition: MeasureDefinition;
  private readonly of: Expression;
  private readonly where: Expression | null;
  private readonly tail: UpperTail | null;
  private readonly stepHz: number;
  private readonly firstStep: number;
  private readonly lastStep: number;
  private readonly isOfSize: boolean;
  private readonly isSquared: boolean;
  /** The first step that adds to the sum. */
  private readonly firstSummed: number;
  /** Of a lone signal, which is read straight from the row. Otherwise -1. */
  private place = -1;
  private value: Evaluate = () => NaN;
  private holds: Evaluate | undefined;

  constructor(definition: MeasureDefinition, stepHz: number) {
    const { of, by, where, fromS = 0, toS = MAX_DURATION_S } = (this.definition = definition);
    this.of = compileExpression(of);
    this.where = where === undefined ? null : compileExpression(where);
    this.names = [...new Set([...this.of.names, ...(this.where?.names ?? [])])];
    this.tail = by === 'p95' ? (this.state.tail = new UpperTail()) : null;
    this.stepHz = stepHz;
    this.firstStep = Math.ceil(fromS * stepHz - 1e-6) | 0;
    this.lastStep = Math.floor(toS * stepHz + 1e-6) | 0;
    this.isSquared = by === 'rms';
    this.isOfSize = by === 'rms' || by === 'absMax';
    // A step stands for the time that led up to it, which for the window's first lies outside.
    this.firstSummed = this.firstStep + (by === 'integral' ? 1 : 0);
  }

  /** Says where each name lies in the rows to come. */
  bind(placeOf: (name: string) => number): void {
    this.place = this.definition.of === this.of.names[0] ? placeOf(this.definition.of) : -1;
    this.value = this.of.bind(placeOf);
    this.holds = this.where?.bind(placeOf);
  }

  add(row: Float64Array, step: number): void {
    if (step < this.firstStep || step > this.lastStep || (this.holds && !this.holds(row))) return;
    const { state } = this;
    const signed = this.place < 0 ? +this.value(row) : row[this.place];
    if (Number.isNaN(signed)) return;
    const value = this.isOfSize ? Math.abs(signed) : signed;
    state.samples++;
    if (step >= this.firstSummed) state.sum += this.isSquared ? value * value : value;
    if (value < state.low) {
      state.low = value;
      state.lowStep = step;
    }
    if (value > state.high) {
      state.high = value;
      state.highStep = step;
    }
    state.last = value;
    state.lastStep = step;
    this.tail?.add(value);
  }

  /** `signals` are all that the run has had, up to `steps`. */
  read(signals: readonly Channel[], steps: number): { value: number | null; detail: MeasureDetail } {
    const { samples, lowStep, highStep, lastStep } = this.state;
    const { by } = this.definition;
    const missing = this.whyMissing(signals, steps);
    const [low, high] =
      by === 'last' ? [lastStep, lastStep] : [/max/i.test(by) ? highStep : lowStep, by === 'min' ? lowStep : highStep];
    const detail = { by, unit: this.unitAmong(signals), samples, lowStep: low, highStep: high };
    return missing ? { value: null, detail: { ...detail, missing } } : { value: this.reduce(), detail };
  }

  private reduce(): number {
    const { samples, sum, low, high, last } = this.state;
    switch (this.definition.by) {
      case 'min':
        return low;
      case 'max':
      case 'absMax':
        return high;
      case 'mean':
        return sum / samples;
      case 'rms':
        return Math.sqrt(sum / samples);
      case 'p95':
        return this.tail!.fromTop(samples - Math.ceil((95 * samples) / 100));
      case 'integral':
        return sum / this.stepHz;
      case 'last':
        return last;
    }
  }

  private whyMissing(signals: readonly Channel[], steps: number): string | null {
    const { of, where, fromS } = this.definition;
    const keys = [TIME, ...signals.map(({ key }) => key)];
    const unknown = this.names.find((name) => !keys.includes(name));
    if (unknown !== undefined) return `The run has no signal "${unknown}". ${didYouMean(unknown, keys)}`;
    if (steps < this.firstStep) return `The run did not reach ${fromS} s, where the window opens.`;
    if (this.state.samples === 0)
      return `"${of}" had no value at any step in the window${where ? ` where ${where}` : ''}.`;
    return Number.isFinite(this.reduce()) ? null : `"${of}" was infinite. Does it divide by zero?`;
  }

  private unitAmong(signals: readonly Channel[]): string {
    const { of, by, unit } = this.definition;
    const lone = of.trim().replace(/^abs\((.*)\)$/, '$1');
    const own = lone === TIME ? 's' : (signals.find(({ key }) => key === lone)?.unit ?? '');
    return unit ?? (by === 'integral' && own ? `${own}·s`.replace('/s·s', '').replace('/s²·s', '/s') : own);
  }
}
