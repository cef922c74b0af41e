/** The life of one command: its message, then what became of it. */
import { Fate } from '../kernel/fates.ts';
import { Message, MESSAGE_WIDTH } from './message.ts';

/** The columns in which a record is stored. */
export const Command = {
  ...Message,
  id: MESSAGE_WIDTH,
  sequence: MESSAGE_WIDTH + 1,
  madeStep: MESSAGE_WIDTH + 2,
  arrivedS: MESSAGE_WIDTH + 3,
  readS: MESSAGE_WIDTH + 4,
  readStep: MESSAGE_WIDTH + 5,
  step: MESSAGE_WIDTH + 6,
  fate: MESSAGE_WIDTH + 7,
} as const;
export const COMMAND_WIDTH = Object.keys(Command).length;

/** A time or step that was never reached is NaN. */
export class CommandRecord {
  readonly message = new Float64Array(MESSAGE_WIDTH);
  /** Counts the records of a run from 0. */
  id = 0;
  /** Counts the controller's commands from 1. A copy made by the link has the number of its original. */
  sequence = 0;
  /** Steps completed when the frame in which it was made began. It never falls, so ranges are found by it. */
  madeStep = 0;
  arrivedS = NaN;
  /** The end of the frame that read it. */
  readS = NaN;
  /** Steps completed when it was read. */
  readStep = NaN;
  /** The step that applied or dropped it, counting from 1, as the cursor does. */
  step = NaN;
  fate: number = Fate.inFlight;
  /** The fate that it will have if it never runs. This is not stored. */
  fateIfUnrun: number = Fate.lost;

  get isOpen(): boolean {
    return this.fate === Fate.inFlight;
  }

  get sentS(): number {
    return this.message[Message.sentS];
  }

  get streams(): number {
    return this.message[Message.streams] | 0;
  }

  get edges(): number {
    return this.message[Message.edges] | 0;
  }

  get gear(): number {
    return this.message[Message.gear] | 0;
  }

  get driveMode(): number {
    return this.message[Message.driveMode] | 0;
  }

  /** Stores it as the row that begins at `rows[at]`. */
  write(rows: Float64Array, at: number): void {
    rows.set(this.message, at);
    rows[at + Command.id] = this.id;
    rows[at + Command.sequence] = this.sequence;
    rows[at + Command.madeStep] = this.madeStep;
    rows[at + Command.arrivedS] = this.arrivedS;
    rows[at + Command.readS] = this.readS;
    rows[at + Command.readStep] = this.readStep;
    rows[at + Command.step] = this.step;
    rows[at + Command.fate] = this.fate;
  }
}

/** Where an applied command's latency went, in seconds. */
export interface Latency {
  /** From sent to arrived. */
  linkS: number;
  /** From arrived to read. */
  frameS: number;
  /** Solver time from the read to the step that applied it. */
  queueS: number;
}

type Journey = Pick<CommandRecord, 'sentS' | 'arrivedS' | 'readS' | 'readStep' | 'step'>;

export function latencyOf(command: Journey, stepHz: number, out: Latency): void {
  out.linkS = command.arrivedS - command.sentS;
  out.frameS = command.readS - command.arrivedS;
  out.queueS = (command.step - 1 - command.readStep) / stepHz;
}

/** The times of the stored record that begins at `rows[at]`. */
export function journeyAt(rows: Float64Array, at: number): Journey {
  return {
    sentS: rows[at + Command.sentS],
    arrivedS: rows[at + Command.arrivedS],
    readS: rows[at + Command.readS],
    readStep: rows[at + Command.readStep],
    step: rows[at + Command.step],
  };
}
