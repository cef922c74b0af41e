/** More deaths than this in a short while mean that restarting a process does not help. */
const MAX_DEATHS = 5;

/** Counts the deaths of a process that is restarted each time. */
export class Deaths {
  readonly #windowMs: number;
  #timesMs: number[] = [];

  constructor(windowMs: number) {
    this.#windowMs = windowMs;
  }

  /** Notes one, and returns whether it is one too many. If so, the count begins again. */
  isOneTooMany(nowMs = performance.now()): boolean {
    this.#timesMs = [...this.#timesMs.filter((atMs) => nowMs - atMs < this.#windowMs), nowMs];
    if (this.#timesMs.length <= MAX_DEATHS) return false;
    this.#timesMs = [];
    return true;
  }
}
