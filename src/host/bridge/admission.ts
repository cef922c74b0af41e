/** Holds a flood of commands to a rate that a run can bear, without making a silence of it. */
import { Edge, Message } from '../../core/link/message.ts';
import { LIMITS } from './limits.ts';
import { sharedClockS } from './messages.ts';

/** Adds a command to those that wait, in place of an older one on its topic. The newest is last. */
export function keepNewest(waiting: Map<number, Float64Array>, row: Float64Array): void {
  const topic = row[Message.streams] || row[Message.edges];
  // A request to clear an override must outlive the command that carried it.
  row[Message.edges] |= (waiting.get(topic)?.[Message.edges] ?? 0) & Edge.clearAll;
  waiting.delete(topic);
  waiting.set(topic, row);
}

/** In real time. Once a second's allowance is spent, only the newest on each topic goes on, every few milliseconds. */
export class RateLimit {
  readonly #pass: (row: Float64Array, stampS: number) => void;
  readonly #waiting = new Map<number, Float64Array>();
  #timer: NodeJS.Timeout | undefined;
  #sinceS = 0;
  #used = 0;
  #passedS = 0;

  constructor(pass: (row: Float64Array, stampS: number) => void) {
    this.#pass = pass;
  }

  /** Returns whether it took the place of one that is now dropped. */
  offer(row: Float64Array, stampS: number): boolean {
    if (stampS - this.#sinceS >= 1) [this.#sinceS, this.#used] = [stampS, 0];
    const before = this.#waiting.size;
    keepNewest(this.#waiting, row);
    const displaces = this.#waiting.size === before;
    // A flood can keep timers waiting, so each arrival looks at the clock too.
    if (++this.#used <= LIMITS.commandsPerSecond || 1000 * (stampS - this.#passedS) >= LIMITS.floodGapMs) {
      this.#release(stampS);
    } else {
      this.#timer ??= setTimeout(() => this.#release(sharedClockS()), LIMITS.floodGapMs);
    }
    return displaces;
  }

  #release(stampS: number): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#passedS = stampS;
    for (const row of this.#waiting.values()) this.#pass(row, stampS);
    this.#waiting.clear();
  }
}
