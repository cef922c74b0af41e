import { countAtOrBelow } from '../../core/math/search.ts';

export interface Change<Value> {
  readonly timeNs: number;
  readonly value: Value;
}

/** A value that holds until it changes. Only the ends of each stretch are kept, and they may come in any order. */
export class Timeline<Value> {
  static readonly MAX_CHANGES = 250_000;
  /** It changed too often to be kept, and so knows no value. */
  isFull = false;
  #points: Change<Value>[] = [];
  #changes = 0;
  #latest: Change<Value> | undefined;
  #sorted: { changes: Change<Value>[]; timesNs: number[] } | undefined;

  set(timeNs: number, value: Value): void {
    const [point, latest] = [{ timeNs, value }, this.#latest];
    const isNew = !latest || !Object.is(latest.value, value) || timeNs < latest.timeNs;
    this.isFull ||= isNew && this.#changes++ > Timeline.MAX_CHANGES;
    if (this.isFull) this.#points = [];
    else if (isNew) {
      if (latest && latest !== this.#points.at(-1)) this.#points.push(latest);
      this.#points.push(point);
    }
    this.#latest = point;
    this.#sorted = undefined;
  }

  /** In order, beginning with the first value. */
  changes(): readonly Change<Value>[] {
    return this.#sort().changes;
  }

  /** Undefined before the first value. */
  at(timeNs: number): Value | undefined {
    const { changes, timesNs } = this.#sort();
    return changes[countAtOrBelow(timesNs, timeNs) - 1]?.value;
  }

  /** Whether it has `value` at some time from `fromNs` to `toNs`. */
  reaches(value: Value, fromNs: number, toNs: number): boolean {
    const { changes, timesNs } = this.#sort();
    const [first, end] = [countAtOrBelow(timesNs, fromNs) - 1, countAtOrBelow(timesNs, toNs)];
    for (let i = Math.max(0, first); i < end; i++) if (changes[i].value === value) return true;
    return false;
  }

  #sort(): { changes: Change<Value>[]; timesNs: number[] } {
    if (this.#sorted) return this.#sorted;
    const points = this.#points.toSorted((a, b) => a.timeNs - b.timeNs);
    const changes = points.filter(({ value }, i) => i === 0 || !Object.is(value, points[i - 1].value));
    return (this.#sorted = { changes, timesNs: changes.map(({ timeNs }) => timeNs) });
  }
}
