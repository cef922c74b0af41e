/** Finds where the recorder stalled, and puts the messages that it wrote late back at their times. */
import { countAtOrBelow } from '../../core/math/search.ts';
import type { StreamReport } from '../../protocol/logs.ts';

/** A shorter stall cannot make a healthy 50 Hz stream look timed out. */
const MIN_STALL_NS = 60e6;
/** Every topic's backlog begins to arrive within this long of a stall's end. */
const RESUME_NS = 50e6;
const MAX_SILENCES = 10_000;

export interface Stall {
  readonly fromNs: number;
  readonly toNs: number;
}

interface Silence extends Stall {
  /** Some stream's stamps went on as usual. */
  hasRegularStamps?: boolean;
  /** More than commands fell silent. Commands alone may all have come over one bad link. */
  isGeneral?: boolean;
  /** A message from within it was written later. */
  isBroken?: boolean;
}

/** One stream's last message and usual period. */
class Beat {
  timeNs = NaN;
  stampNs = NaN;
  periodNs = NaN;

  /** The period follows the gaps slowly, so that one long gap or one burst hardly moves it. */
  add(timeNs: number, stampNs: number): void {
    const gapNs = timeNs - this.timeNs;
    if (gapNs > 0)
      this.periodNs = this.periodNs ? this.periodNs + (Math.min(gapNs, 2 * this.periodNs) - this.periodNs) / 16 : gapNs;
    this.timeNs = timeNs;
    this.stampNs = stampNs;
  }
}

/** Takes a message's time in the log, and its stamp or NaN. */
type OnMessage<Result> = (timeNs: number, stampNs: number) => Result;

export class StallFinder {
  readonly #silences: Silence[] = [];
  readonly #startsNs: number[] = [];
  #latestNs = -Infinity;

  watch(role: StreamReport['role']): OnMessage<void> {
    const beat = new Beat();
    return (timeNs, stampNs) => {
      const gapNs = timeNs - beat.timeNs;
      const isLate = gapNs >= MIN_STALL_NS && gapNs > 2 * beat.periodNs;
      if (timeNs - this.#latestNs >= MIN_STALL_NS && gapNs > 0 && this.#silences.length < MAX_SILENCES) {
        // The first to speak again may be a slow stream, to which this silence was nothing unusual.
        this.#open(timeNs);
      }
      const silence = isLate || timeNs < this.#latestNs ? this.#before(timeNs) : undefined;
      if (silence && timeNs < silence.toNs) silence.isBroken ||= timeNs > silence.fromNs + MIN_STALL_NS / 4;
      else if (silence && isLate && endsWith(silence, beat.timeNs, timeNs)) {
        const sentGapNs = stampNs - beat.stampNs;
        silence.hasRegularStamps ||= sentGapNs > 0 && sentGapNs < gapNs / 2;
        silence.isGeneral ||= role === 'report' || role === 'other';
      }
      this.#latestNs = Math.max(this.#latestNs, timeNs);
      beat.add(timeNs, stampNs);
    };
  }

  stalls(): Stall[] {
    return this.#silences.filter(isStall);
  }

  #open(toNs: number): void {
    // A slow log is all silences. One that nothing has spoken for by the next is forgotten.
    const last = this.#silences.at(-1);
    if (last && !last.hasRegularStamps && !last.isGeneral) {
      this.#silences.pop();
      this.#startsNs.pop();
    }
    this.#silences.push({ fromNs: this.#latestNs, toNs });
    this.#startsNs.push(this.#latestNs);
  }

  #before(timeNs: number): Silence | undefined {
    return this.#silences[countAtOrBelow(this.#startsNs, timeNs - 1) - 1];
  }
}

function isStall({ hasRegularStamps, isGeneral, isBroken }: Silence): boolean {
  return Boolean(hasRegularStamps && isGeneral && !isBroken);
}

/** Whether a stream's gap spans the stall, and ends with it. */
function endsWith({ fromNs, toNs }: Stall, previousNs: number, timeNs: number): boolean {
  return previousNs <= fromNs + MIN_STALL_NS / 4 && timeNs >= toNs && timeNs <= toNs + RESUME_NS;
}

/**
 * Gives one stream's times without the stalls. The backlog after each is spaced by its stamps, or by the usual period
 * where it has none. So a controller that really paused, or messages that the recorder lost, still leave their gap.
 */
export function retimer(stalls: readonly Stall[]): OnMessage<number> {
  const endsNs = stalls.map(({ toNs }) => toNs);
  const beat = new Beat();
  let [loggedNs, isBehind] = [NaN, false];
  return (timeNs, stampNs) => {
    const sentGapNs = stampNs > beat.stampNs ? stampNs - beat.stampNs : beat.periodNs;
    const stall = stalls[countAtOrBelow(endsNs, timeNs) - 1];
    const isDraining = isBehind && timeNs >= loggedNs && timeNs - loggedNs < 0.9 * sentGapNs;
    isBehind = isDraining || (stall && sentGapNs > 0 && endsWith(stall, loggedNs, timeNs));
    loggedNs = timeNs;
    const dueNs = isBehind ? Math.max(stall.fromNs, Math.round(beat.timeNs + sentGapNs)) : timeNs;
    beat.add(Math.min(timeNs, dueNs), stampNs);
    return beat.timeNs;
  };
}
