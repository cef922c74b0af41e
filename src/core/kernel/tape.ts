/** Commands and frames that the simulation does not model: those of a log, a live controller or a parent run. */
export interface Tape {
  /** Copies the message with sequence number `index + 1` into `row`, or returns false if there is none yet. */
  message(index: number, row: Float64Array): boolean;
  /** The wall time at which frame `index` ended. Where it is undefined, the frame is modelled. */
  frameEndS(index: number): number | undefined;
  /** What a program answered: turn 0 to its start, and turn N to its Nth cycle. */
  turn?(index: number): Turn | undefined;
}

/** One answer of a program, with all that came with it. In a live run, the signals that its clients published. */
export interface Turn {
  /** The step that followed it. */
  readonly step: number;
  readonly answer?: unknown;
  /** Why there was no answer. The run ends with it. */
  readonly failure?: string;
  readonly log?: readonly string[];
  /** What Furrow found while it warmed the program up for this turn. */
  readonly note?: string;
  /** In a live run: the controller has gone, or is back. */
  readonly present?: boolean;
  /** On the real clock. No result depends on it. */
  readonly tookMs?: number;
}
