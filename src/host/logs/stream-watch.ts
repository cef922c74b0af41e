/** Which of a stream's gaps are timeouts. */
import { canTimeOut, type Gap, type StreamReport } from '../../protocol/logs.ts';
import type { Engagement } from './engagement.ts';
import { GapCounter, SORT_WINDOW } from './gaps.ts';
import type { LogStream } from './log.ts';
import type { Entry, Pass, Reader } from './read.ts';
import type { Spool } from './spool.ts';
import { commandOf, roleOf } from './streams.ts';
import { Timeline } from './timeline.ts';
import { Track } from './track.ts';

const MAX_LISTED = 1000;
/** A command's long gaps are judged once the log is read. Any beyond this many all count. */
const MAX_JUDGED = 200_000;

/** A timeout may itself disable the system, so the state is taken this far into it. */
const JUST_BEFORE = 0.8;

/** Whether drive-by-wire was on in a silence that began at `fromNs`. */
export function wasEngagedIn(engagement: Engagement | undefined, fromNs: number, timeoutNs: number): boolean {
  return !engagement?.isDisabled(fromNs + JUST_BEFORE * timeoutNs);
}

/** Whether the stamps on either side of a silence show that the commands were sent on time. */
export function isHeldUp(beforeNs: number, afterNs: number, timeoutNs: number): boolean {
  return afterNs > beforeNs && afterNs - beforeNs < JUST_BEFORE * timeoutNs;
}

export class StreamWatch {
  readonly counter: GapCounter;
  readonly #stream: LogStream;
  readonly #role: StreamReport['role'];
  readonly #timeoutMs: number;
  readonly #enable = new Timeline<boolean>();
  /** Where each long gap with regular stamps began. */
  readonly #heldUpNs = new Set<number>();
  readonly #last = { timeNs: NaN, stampNs: NaN };
  readonly #unsorted: Track | undefined;

  /** With a spool, the messages are put aside there, and taken in order of time once all have come. */
  constructor(stream: LogStream, timeoutMs: number, spool?: Spool) {
    this.#stream = stream;
    this.#role = roleOf(stream);
    this.#timeoutMs = timeoutMs;
    this.counter = new GapCounter(timeoutMs, SORT_WINDOW, this.#role === 'command' ? MAX_JUDGED : MAX_LISTED);
    this.#unsorted = spool && new Track(spool, 2);
  }

  add(entry: Entry): void {
    const isCommand = this.#role === 'command';
    const [stampNs, enable] = isCommand ? [entry.stampNs(), Boolean(entry.fields().enable ?? true)] : [NaN, true];
    if (this.#unsorted) this.#unsorted.addRow(entry.timeNs, [stampNs, Number(enable)]);
    else this.#take(entry.timeNs, stampNs, enable);
  }

  #take(timeNs: number, stampNs: number, enable: boolean): void {
    this.counter.add(timeNs);
    if (this.#role !== 'command') return;
    const [last, timeoutNs] = [this.#last, 1e6 * this.#timeoutMs];
    const wasHeldUp = timeNs - last.timeNs >= timeoutNs && isHeldUp(last.stampNs, stampNs, timeoutNs);
    if (wasHeldUp && this.#heldUpNs.size < MAX_JUDGED) this.#heldUpNs.add(last.timeNs);
    last.timeNs = timeNs;
    last.stampNs = stampNs;
    this.#enable.set(timeNs, enable);
  }

  /** Call it once. */
  report({ startNs, endNs, engagements }: Pass<Reader>): StreamReport {
    for (const cursor = this.#unsorted?.cursor(); cursor && cursor.timeNs < Infinity; cursor.next()) {
      this.#take(cursor.timeNs, cursor.value(0), cursor.value(1) === 1);
    }
    const [role, figures] = [this.#role, this.counter.figures(startNs)];
    const report = { ...this.#stream, role, ...figures, heldUpCount: 0, disabledCount: 0, stoppedAtS: null };
    if (!canTimeOut(role)) return { ...report, timeoutCount: 0, timeouts: [], marginalCount: 0 };

    const timeNsOf = ({ atS }: Gap): number => startNs + Math.round(atS * 1e9);
    const engagement = role === 'command' ? engagements.of(commandOf(this.#stream)?.namespace ?? '') : undefined;
    const matters = (gap: Gap): boolean =>
      this.#enable.at(timeNsOf(gap)) !== false && wasEngagedIn(engagement, timeNsOf(gap), 1e6 * this.#timeoutMs);
    const timeouts = figures.timeouts.filter(matters);
    const disabledCount = figures.timeouts.length - timeouts.length;
    const end = { atS: figures.lastS, gapMs: (endNs - startNs - Math.round(figures.lastS * 1e9)) / 1e6 };
    // An unknown stream that was always slow has not stopped just because the log ends between two of its messages.
    const wasStreaming = role === 'command' ? figures.count > 0 : figures.rateHz * this.#timeoutMs > 1000;
    const hasStopped = wasStreaming && end.gapMs >= this.#timeoutMs && matters(end);
    return {
      ...report,
      timeoutCount: figures.timeoutCount - disabledCount + Number(hasStopped),
      timeouts: [...timeouts, ...(hasStopped ? [end] : [])].slice(0, MAX_LISTED),
      heldUpCount: timeouts.filter((gap) => this.#heldUpNs.has(timeNsOf(gap))).length,
      disabledCount,
      stoppedAtS: hasStopped ? end.atS : null,
    };
  }
}
