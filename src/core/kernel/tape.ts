/** Commands and frames that the simulation does not model: those of a log, a live controller or a parent run. */
export interface Tape {
  /** Copies the message with sequence number `index + 1` into `row`, or returns false if there is none yet. */
  message(index: number, row: Float64Array): boolean;
  /** The wall time at which frame `index` ended. Where it is undefined, the frame is modelled. */
  frameEndS(index: number): number | undefined;
}
