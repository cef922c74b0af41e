/** The life of one command: its message, then what became of it. */
import { Message, MESSAGE_WIDTH } from './message.ts';

/** Every command ends with exactly one of these. The position is the stored value. */
export const FATES = ['in-flight', 'applied', 'superseded', 'trimmed', 'late', 'stale', 'duplicate', 'lost'] as const;
export type FateName = (typeof FATES)[number];

export const Fate = {
  /** On the link or in a queue when the run ended. */
  inFlight: 0,
  applied: 1,
  /** A newer command for the same subsystem applied in its place. */
  superseded: 2,
  /** Cut from a queue that was too deep. */
  trimmed: 3,
  /** A repeat had already stood in for its tick. */
  late: 4,
  /** Overtaken on the link by a newer one. */
  stale: 5,
  /** A second copy, made by the link. */
  duplicate: 6,
  lost: 7,
} as const;

/** Column positions. A time or step that was never reached is NaN. */
export const Command = {
  ...Message,
  /** Counts the records of a run from 0. */
  id: MESSAGE_WIDTH,
  /** Counts the controller's commands from 1. A copy made by the link has the number of its original. */
  sequence: MESSAGE_WIDTH + 1,
  /** Steps completed when the frame in which it was made began. It never falls, so ranges are found by it. */
  madeStep: MESSAGE_WIDTH + 2,
  arrivedS: MESSAGE_WIDTH + 3,
  /** The end of the frame that read it. */
  readS: MESSAGE_WIDTH + 4,
  /** Steps completed when it was read. */
  readStep: MESSAGE_WIDTH + 5,
  /** The step that applied or dropped it, counting from 1, as the cursor does. */
  step: MESSAGE_WIDTH + 6,
  fate: MESSAGE_WIDTH + 7,
} as const;
export const COMMAND_WIDTH = Object.keys(Command).length;

/** Where an applied command's latency went, in seconds. */
export interface Latency {
  /** From sent to arrived. */
  linkS: number;
  /** From arrived to read. */
  frameS: number;
  /** Solver time from the read to the step that applied it. */
  queueS: number;
}

export function latencyOf(rows: Float64Array, at: number, stepHz: number, out: Latency): void {
  out.linkS = rows[at + Command.arrivedS] - rows[at + Command.sentS];
  out.frameS = rows[at + Command.readS] - rows[at + Command.arrivedS];
  out.queueS = (rows[at + Command.step] - 1 - rows[at + Command.readStep]) / stepHz;
}
