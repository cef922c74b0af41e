import type { Channel } from './channel.ts';
import type { Part } from './part.ts';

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
