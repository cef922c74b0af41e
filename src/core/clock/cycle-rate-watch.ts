/** A window is low when more than this share of its deadlines was skipped. */
const LOW_SHARE = 0.1;
/** It takes this many windows in a row to raise the warning, and as many to clear it. */
const STREAK = 3;

export interface RateNotice {
  readonly slow: boolean;
  /** Over the last window. */
  readonly achievedHz: number;
}

/** Notices a loop that keeps missing deadlines. Give it the loop's totals once a second. */
export class CycleRateWatch {
  private executed = Infinity;
  private skipped = Infinity;
  private slow = false;
  private streak = 0;

  /** Returns a notice when the loop has turned slow, or has recovered. */
  read(executedCycles: number, skippedCycles: number, targetHz: number): RateNotice | null {
    const executed = executedCycles - this.executed;
    const skipped = skippedCycles - this.skipped;
    this.executed = executedCycles;
    this.skipped = skippedCycles;

    // The first reading, or one after the counts began again, is only a baseline.
    if (executed < 0 || skipped < 0) {
      this.streak = 0;
      return null;
    }
    const deadlines = executed + skipped;
    if (deadlines === 0) return null;

    const low = skipped / deadlines > LOW_SHARE;
    this.streak = low === this.slow ? 0 : this.streak + 1;
    if (this.streak < STREAK) return null;
    this.slow = low;
    this.streak = 0;
    return { slow: low, achievedHz: (targetHz * executed) / deadlines };
  }
}
