import type { Outbox } from '../../control/outbox.ts';
import type { Schedule } from '../../control/schedule.ts';
import type { Link } from '../../link/link.ts';
import { Message, MESSAGE_WIDTH } from '../../link/message.ts';
import { STREAMED_SUBSYSTEMS } from '../../vehicle/command.ts';
import { CYCLE, type Chapter } from './diary.ts';

const ALL_STREAMS = (1 << STREAMED_SUBSYSTEMS.length) - 1;

export interface Manner {
  /** A built-in controller sends one message in each cycle. Any other is known only from the diary. */
  readonly builtIn: boolean;
  /** Without it, messages are made at the very times at which they were. */
  readonly schedule: Schedule | null;
  /** A subsystem that has gone this long without a message is given one. */
  readonly longestGapS: number;
}

/** Speaks for the controller in a trial. Its messages are empty, since only their times and subsystems matter. */
export class StandIn {
  private readonly manner: Manner;
  private readonly outbox: Outbox;
  private readonly link: Link;
  private readonly message = new Float64Array(MESSAGE_WIDTH);
  private readonly lastMadeS: number[];
  /** The streams of each message of the latest cycle that the diary has shown. */
  private readonly habit: number[] = [];
  private chapter: Chapter;
  private at = 0;

  constructor(manner: Manner, chapter: Chapter, outbox: Outbox, link: Link) {
    this.manner = manner;
    this.chapter = chapter;
    this.outbox = outbox;
    this.link = link;
    this.lastMadeS = STREAMED_SUBSYSTEMS.map((_, i) => (chapter.state.ageSteps[i] ? outbox.frames.clockS : Infinity));
    if (manner.builtIn) this.habit.push(ALL_STREAMS);
  }

  read(): void {
    const { schedule } = this.manner;
    const { outbox, habit } = this;
    const { clockS } = outbox.frames;
    if (schedule === null) {
      while (this.turnsUp(clockS)) {
        const { made } = this.chapter.state;
        if (made[this.at + 1] !== CYCLE) this.send(made[this.at], made[this.at + 1]);
        this.at += 2;
      }
    }
    while (schedule?.next()) {
      const { timeS } = schedule.cycle;
      this.recall(timeS);
      if (timeS > outbox.state.madeS) for (let i = 0; i < habit.length; i++) this.send(timeS, habit[i]);
    }
    this.fillGaps(clockS);
  }

  /** A cycle that the run never had sends what the one before it did. */
  private recall(timeS: number): void {
    for (; this.turnsUp(timeS); this.at += 2) {
      const streams = this.chapter.state.made[this.at + 1];
      if (streams === CYCLE) this.habit.length = 0;
      else this.habit.push(streams);
    }
  }

  /** Whether the diary's next entry is from `timeS` or earlier. */
  private turnsUp(timeS: number): boolean {
    while (this.at === this.chapter.state.made.length && this.chapter.next) {
      this.chapter = this.chapter.next;
      this.at = 0;
    }
    const { made } = this.chapter.state;
    return this.at < made.length && made[this.at] <= timeS;
  }

  private send(timeS: number, streams: number): void {
    this.fillGaps(timeS);
    this.emit(timeS, streams);
  }

  /** A filler uses up none of the link's draws, so every real message meets the luck that it had. */
  private fillGaps(untilS: number): void {
    const { longestGapS } = this.manner;
    if (longestGapS === Infinity) return;
    const { lastMadeS } = this;
    for (let oldestS; (oldestS = Math.min(...lastMadeS)) + longestGapS < untilS;) {
      const { packets, inBurst } = this.link.state;
      this.emit(oldestS + longestGapS, 1 << lastMadeS.indexOf(oldestS));
      Object.assign(this.link.state, { packets, inBurst });
    }
  }

  private emit(timeS: number, streams: number): void {
    const { message, lastMadeS } = this;
    for (let i = 0; i < lastMadeS.length; i++) if (streams & (1 << i)) lastMadeS[i] = timeS;
    message[Message.madeS] = timeS;
    message[Message.streams] = streams;
    this.outbox.send(message);
  }
}
