/** What a run leaves behind, in the pieces that a Recorder hands to the store. */
import type { Channel } from '../kernel/channel.ts';
import type { Snapshot } from '../kernel/snapshot.ts';
import type { RunEvent } from '../kernel/events.ts';
import type { Turn } from '../kernel/tape.ts';
import type { RunInput } from './setup.ts';
import type { Summary } from '../measure/summary.ts';

/** A keyframe is taken at every multiple of this many steps, and a batch never spans one. */
export const KEYFRAME_STEPS = 1200;

/** Column positions of a frame's record. It reads at `endS`, then runs steps `firstStep + 1` to `firstStep + steps`. */
export const Frame = { index: 0, startS: 1, endS: 2, firstStep: 3, steps: 4, discardedS: 5 } as const;
export const FRAME_WIDTH = Object.keys(Frame).length;

/** Tables are row-major. Row N of the channels is the state after N steps, so a run has one row more than steps. */
export interface Batch {
  /** The step of the first row of `channels`. A batch may have no rows. */
  readonly firstStep: number;
  /** The columns of `channels`. The same object comes with each batch until the run gains a signal. */
  readonly signals: readonly Channel[];
  /** NaN where a signal had not yet appeared. */
  readonly channels: Float32Array;
  /** Commands whose fate is settled, in order of id. The last batch also has those in flight. */
  readonly commands: Float64Array;
  readonly frames: Float64Array;
  /** New events, and earlier ones that have grown. */
  readonly events: readonly RunEvent[];
  readonly inputs: readonly RunInput[];
  /** A program's answers that are not on the tape yet. */
  readonly turns: readonly Turn[];
  /**
   * The state at `firstStep`, when that is a multiple of KEYFRAME_STEPS. It holds only the pages that changed since
   * this Recorder's previous keyframe.
   */
  readonly keyframe: Snapshot | null;
  /** As of the last row. */
  readonly summary: Summary;
}
