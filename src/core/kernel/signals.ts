import type { Channel } from './channel.ts';
import type { Part } from './part.ts';

/** Some of one part's signals: where each lies in the part's own `row`, and among the keys that were asked for. */
interface Tap {
  readonly part: Part;
  readonly signals: readonly Channel[];
  readonly sample: (row: Float64Array) => void;
  readonly row: Float64Array;
  readonly from: readonly number[];
  readonly to: readonly number[];
}

function tapOf(part: Part, keys: readonly string[], stride: number): Tap {
  const signals = part.signals!;
  const from = signals.flatMap(({ key }, index) => (keys.includes(key) ? index : []));
  const to = from.map((index) => stride * keys.indexOf(signals[index].key));
  const sample = part.sampler?.(keys) ?? ((row: Float64Array): void => part.sample!(row, 0));
  return { part, signals, sample, row: new Float64Array(signals.length), from, to };
}

/** A run's signals: those of its parts, one part after another. */
export class Signals {
  private readonly parts: readonly Part[];
  /** Each part's signals when the list was last made. */
  private declared: (readonly Channel[])[] = [];
  private all: readonly Channel[] = [];
  private positions = new Map<string, number>();
  private row = new Float64Array();

  constructor(parts: readonly Part[]) {
    this.parts = parts.filter((part) => part.signals);
  }

  /** The same object for as long as no part's signals change. */
  get list(): readonly Channel[] {
    this.follow();
    return this.all;
  }

  /** The position of a signal in the list, or -1. */
  indexOf(key: string): number {
    this.follow();
    return this.positions.get(key) ?? -1;
  }

  /** The present value of each signal. The array is reused. */
  sample(): Float64Array {
    this.follow();
    const { parts, declared, row } = this;
    for (let i = 0, at = 0; i < parts.length; at += declared[i++].length) parts[i].sample!(row, at);
    return row;
  }

  /**
   * Gives a function that writes just these signals into a row of `cells`, which has a column of `stride` rows for
   * each. It passes over one that the run does not have yet.
   */
  probe(keys: readonly string[], cells: Float64Array, stride: number): (at: number) => void {
    let [known, taps, isWhole] = [[] as readonly Channel[], [] as Tap[], false];
    return (at) => {
      if (!isWhole && known !== this.list) {
        known = this.list;
        taps = this.parts.map((part) => tapOf(part, keys, stride)).filter(({ from }) => from.length > 0);
        isWhole = keys.every((key) => this.positions.has(key));
      }
      for (let i = 0; i < taps.length; i++) {
        if (taps[i].signals !== taps[i].part.signals) taps[i] = tapOf(taps[i].part, keys, stride);
        const { sample, row, from, to } = taps[i];
        sample(row);
        for (let j = 0; j < from.length; j++) cells[to[j] + at] = row[from[j]];
      }
    };
  }

  private follow(): void {
    const { parts } = this;
    let same = 0;
    while (same < parts.length && parts[same].signals === this.declared[same]) same++;
    if (same < parts.length) this.remake();
  }

  private remake(): void {
    this.declared = this.parts.map((part) => part.signals!);
    this.all = this.declared.flat();
    this.positions = new Map(this.all.map(({ key }, index) => [key, index]));
    this.row = new Float64Array(this.all.length);
    const twice = this.all.find(({ key }, index) => this.positions.get(key) !== index);
    if (twice) throw new RangeError(`The signal ${twice.key} is declared twice.`);
  }
}
