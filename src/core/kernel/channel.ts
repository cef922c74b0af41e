/** One recorded signal. Storage, charts, export, comparison and the reference docs all follow from these. */
export interface Channel {
  /** Dotted, ending in the unit, such as `vehicle.speedMps`. Released keys never change. */
  readonly key: string;
  /** Empty for a pure number. */
  readonly unit: string;
  readonly meaning: string;
  /**
   * How a range of steps is summed up: a `level` by its mean, a `count` of what happened in each step by its sum,
   * a running `total` by its rise, and a discrete `state` by its last value.
   */
  readonly aggregate: 'level' | 'count' | 'total' | 'state';
  /** The names of a state's values, by value. */
  readonly states?: readonly string[];
  /** Set where the value follows the wall clock. In a live run that is the laptop's own lateness, which no verdict uses. */
  readonly wallClock?: true;
  /** Set by the store, for a signal that a run gained on its way. It is NaN before this step. */
  readonly firstStep?: number;
}
