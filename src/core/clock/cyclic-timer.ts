/** A monotonic clock in whole nanoseconds. A modelled one simply moves forward when asked to sleep. */
export interface CycleClock {
  nowNs(): number;
  /** Returns at the deadline or after it. */
  sleepUntilNs(deadlineNs: number): void;
}

/** Deadlines on a fixed grid. Lateness never shifts it, and missed points are skipped, not made up for. */
export class CyclicTimer {
  readonly state = { periodNs: 0, startNs: 0, index: 0, planned: false, skipped: 0 };
  private readonly clock: CycleClock;

  constructor(periodUs: number, clock: CycleClock) {
    this.clock = clock;
    this.restart(periodUs);
  }

  /** Lays a new grid from this moment. Its first deadline is one period away. */
  restart(periodUs: number): void {
    const { state } = this;
    state.periodNs = 1000 * checkedPeriodUs(periodUs);
    state.startNs = this.clock.nowNs();
    state.index = state.skipped = 0;
    state.planned = false;
  }

  /** The first unused grid point that is not in the past. Once chosen it stands, however late the wake-up. */
  nextDeadlineNs(): number {
    const { state } = this;
    if (!state.planned) {
      const firstNotPast = Math.ceil((this.clock.nowNs() - state.startNs) / state.periodNs);
      state.skipped = Math.max(0, firstNotPast - state.index - 1);
      state.index += state.skipped + 1;
      state.planned = true;
    }
    return state.startNs + state.index * state.periodNs;
  }

  /** Sleeps to the next deadline, and returns how many were skipped on the way. */
  waitForNextCycle(): number {
    this.clock.sleepUntilNs(this.nextDeadlineNs());
    this.state.planned = false;
    return this.state.skipped;
  }
}

export function checkedPeriodUs(periodUs: number): number {
  if (Number.isInteger(periodUs) && periodUs > 0 && periodUs < 1e6) return periodUs;
  throw new RangeError(`A period is a whole number of microseconds under one second, not ${periodUs}.`);
}
