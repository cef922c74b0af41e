/** A command due this much after a step's start still applies at that step: about a quarter of 1/120 s. */
export const COMMAND_DUE_TOLERANCE_S = 0.002;

/** Whole command states, each with the solver time from which it holds. */
export class TimedCommands<T> {
  // Slots past `count` are spare. Shrinking the arrays would make the engine allocate them again.
  private readonly timesS: number[] = [];
  private readonly values: T[] = [];
  private count = 0;
  private readonly stepS: number | null;

  /** Steps begin at multiples of `stepS`. With null, two states are for the same step only if their times are equal. */
  constructor(stepS: number | null = 1 / 120) {
    this.stepS = stepS;
  }

  /** Queues a state. One that is due no later than the last one queued takes over that one's time and place. */
  push(atS: number, value: T): void {
    if (this.count === 0 || atS > this.timesS[this.count - 1]) this.timesS[this.count++] = atS;
    this.values[this.count - 1] = value;
  }

  /** Removes all that is due at a step, and returns the newest of it. */
  take(stepStartS: number): T | undefined {
    let due = 0;
    while (due < this.count && this.timesS[due] <= stepStartS + COMMAND_DUE_TOLERANCE_S) due++;
    return due === 0 ? undefined : this.remove(due);
  }

  clear(): void {
    this.count = 0;
  }

  /** A state replaces an earlier one that is queued for the same step, so the two count as one. */
  num(): number {
    return this.stepS === null ? this.count : this.entries().length;
  }

  /** What is waiting, oldest first. */
  entries(): [atS: number, value: T][] {
    const all = this.timesS.slice(0, this.count).map((atS, i): [number, T] => [atS, this.values[i]]);
    // The replaced ones are still held, so that `take` is right for a caller whose steps are shorter than it said.
    return all.filter(([atS], i) => i + 1 === all.length || this.stepOf(atS) !== this.stepOf(all[i + 1][0]));
  }

  private stepOf(atS: number): number {
    return this.stepS === null ? atS : Math.max(0, Math.ceil((atS - COMMAND_DUE_TOLERANCE_S) / this.stepS));
  }

  /** Removes the oldest entries, and returns the newest of them. */
  private remove(due: number): T {
    const { timesS, values, count } = this;
    const newest = values[due - 1];
    for (let i = due; i < count; i++) {
      timesS[i - due] = timesS[i];
      values[i - due] = values[i];
    }
    this.count -= due;
    return newest;
  }
}
