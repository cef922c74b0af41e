import { Fate } from '../../kernel/fates.ts';
import type { CommandRecord } from '../../link/record.ts';

/** What has become of one subsystem's commands since the last that applied. Records are added in order of id, without copies. */
export class CommandGap {
  /** The last command that applied. */
  sequence = 0;
  step = 0;
  sentS = 0;
  arrivedS = 0;
  /** How many were taken in that same step, and when the first of them arrived. */
  batchStep = 0;
  batchSize = 0;
  batchStartS = 0;

  /** The longest that the controller went without sending, up to the next command that arrived. */
  sendGapS = 0;
  lastSentS = 0;
  /** The first arrival since, whether or not it could be used. Infinite until there is one. */
  nextArrivedS = Infinity;
  nextSentS = 0;
  lost = 0;
  stale = 0;
  late = 0;
  trimmed = 0;

  add(command: CommandRecord): void {
    const { fate } = command;
    this.addUnapplied(command);
    if (fate !== Fate.applied && fate !== Fate.superseded) return;

    const step = command.step | 0;
    if (step !== this.batchStep) {
      this.batchStep = step;
      this.batchSize = 0;
      this.batchStartS = command.arrivedS;
    }
    this.batchSize++;
    if (fate === Fate.applied) this.restartFrom(command);
  }

  restartFrom(command: CommandRecord): void {
    this.sequence = command.sequence;
    this.step = command.step | 0;
    this.sentS = command.sentS;
    this.arrivedS = command.arrivedS;
    this.nextArrivedS = Infinity;
    this.sendGapS = this.lost = this.stale = this.late = this.trimmed = 0;
  }

  /** Adds a record as if it had not applied, which is how the command that ends a silence is counted. */
  addUnapplied(command: CommandRecord): void {
    const { fate, sentS } = command;
    if (this.nextArrivedS === Infinity) this.sendGapS = Math.max(this.sendGapS, sentS - this.lastSentS);
    this.lastSentS = sentS;

    if (fate === Fate.lost) this.lost++;
    else if (fate === Fate.stale) this.stale++;
    else if (fate === Fate.late) this.late++;
    else if (fate === Fate.trimmed) this.trimmed++;
    if (fate !== Fate.stale && command.arrivedS < this.nextArrivedS) {
      this.nextArrivedS = command.arrivedS;
      this.nextSentS = sentS;
    }
  }
}
