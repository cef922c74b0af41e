import type { Channel } from '../kernel/channel.ts';
import { compileExpression, type Column, type Expression } from '../kernel/expression.ts';
import { ZERO } from '../math/scalar.ts';
import { MAX_DURATION_S } from '../scenario/fields.ts';
import type { MeasureDefinition } from '../scenario/measures.ts';
import { didYouMean } from '../suggest.ts';
import type { MeasureDetail } from './summary.ts';
import { whyOffRoute, type RouteSummary } from './tracking.ts';
import { UpperTail } from './upper-tail.ts';

/** Not a signal, but an expression may read it as one. */
export const TIME = 'timeS';

/** Works out one of a scenario's measures from columns of signals, live or saved, in constant memory. */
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
  private values!: Column;
  private holds: Column | undefined;

  constructor(definition: MeasureDefinition, stepHz: number, exactFor?: number) {
    const { of, by, where, fromS = 0, toS = MAX_DURATION_S } = (this.definition = definition);
    this.of = compileExpression(of);
    this.where = where === undefined ? null : compileExpression(where);
    this.names = [...new Set([...this.of.names, ...(this.where?.names ?? [])])];
    this.tail = by === 'p95' ? (this.state.tail = new UpperTail(exactFor)) : null;
    this.stepHz = stepHz;
    this.firstStep = Math.ceil(fromS * stepHz - 1e-6) | 0;
    this.lastStep = Math.floor(toS * stepHz + 1e-6) | 0;
    this.isSquared = by === 'rms';
    this.isOfSize = by === 'rms' || by === 'absMax';
    // A step stands for the time that led up to it, which for the window's first lies outside.
    this.firstSummed = this.firstStep + (by === 'integral' ? 1 : 0);
  }

  /** Says where each name's values will be. */
  bind(columnOf: (name: string) => Float64Array): void {
    this.values = this.of.bindColumns(columnOf);
    this.holds = this.where?.bindColumns(columnOf);
  }

  /** Takes in the first `count` rows of those columns. */
  add(firstStep: number, count: number): void {
    const from = Math.max(0, this.firstStep - firstStep);
    const to = Math.min(count, this.lastStep + 1 - firstStep);
    if (from >= to) return;
    this.values.fill(to);
    this.holds?.fill(to);
    const { state, tail, firstSummed, isOfSize, isSquared } = this;
    const [values, holds] = [this.values.values, this.holds?.values];
    let { samples, sum, low, high } = state;
    let last = -1;
    for (let i = from; i < to; i++) {
      const value = isOfSize ? Math.abs(values[i]) : values[i];
      if (Number.isNaN(value) || (holds !== undefined && !holds[i])) continue;
      samples++;
      last = i;
      if (firstStep + i >= firstSummed) sum += isSquared ? value * value : value;
      if (value < low) {
        low = value;
        state.lowStep = firstStep + i;
      }
      if (value > high) {
        high = value;
        state.highStep = firstStep + i;
      }
      if (tail !== null) tail.add(value);
    }
    if (last < 0) return;
    state.samples = samples;
    state.sum = sum;
    state.low = low;
    state.high = high;
    state.last = values[last];
    state.lastStep = firstStep + last;
  }

  /** `signals` are all that the run has had, up to `steps`. */
  read(
    signals: readonly Channel[],
    steps: number,
    route?: RouteSummary | null,
    faulted = false,
  ): { value: number | null; detail: MeasureDetail } {
    const { samples, lowStep, highStep, lastStep } = this.state;
    const { by } = this.definition;
    const missing =
      this.whyMissing(signals, steps, faulted) ?? this.names.map((name) => whyOffRoute(route, name)).find(Boolean);
    const [low, high] =
      by === 'last' ? [lastStep, lastStep] : [/max/i.test(by) ? highStep : lowStep, by === 'min' ? lowStep : highStep];
    const detail = { by, unit: this.unitAmong(signals), samples, lowStep: low, highStep: high };
    if (missing) return { value: null, detail: { ...detail, missing } };
    const value = this.reduce();
    const [least] = this.tail ? this.percentile() : [value];
    return { value, detail: least < value ? { ...detail, least } : detail };
  }

  private percentile(): [least: number, most: number] {
    const { samples } = this.state;
    return this.tail!.fromTop(samples - Math.ceil((95 * samples) / 100));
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
        return this.percentile()[1];
      case 'integral':
        return sum / this.stepHz;
      case 'last':
        return last;
    }
  }

  private whyMissing(signals: readonly Channel[], steps: number, faulted: boolean): string | null {
    const { of, where, fromS } = this.definition;
    const keys = [TIME, ...signals.map(({ key }) => key)];
    const unknown = this.names.find((name) => !keys.includes(name));
    if (unknown !== undefined) return whyAbsent(unknown, keys, faulted);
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

/** A controller's own signal exists only once it has been given, so its absence need not be a typing mistake. */
function whyAbsent(name: string, keys: readonly string[], faulted: boolean): string {
  const absent = `The run has no signal "${name}".`;
  const isOwn = (key: string): boolean => key.startsWith('user.');
  if (!isOwn(name)) return `${absent} ${didYouMean(name, keys)}`;
  if (faulted) return `The run faulted before the controller gave "${name}".`;
  return `${absent} ${didYouMean(name, keys.filter(isOwn)) || 'The controller gave none of its own.'}`;
}
