import type { Channel } from './channel.ts';
import type { Page } from './page.ts';

/**
 * One piece of a run, such as its clock or its vehicle. A run calls each hook on all its parts, in the order of its
 * list, and knows nothing else about them.
 */
export interface Part<Settings = unknown> {
  /** Names its section of a snapshot. */
  readonly id: string;
  /** Raise it when the state keeps its shape and changes its meaning. A new shape is noticed without that. */
  readonly version: number;
  /**
   * Whether the state is in the run's hash. `physical` always is, and an `account`, on which no step depends, never.
   * What is in `transit` is, unless its times are the real clock's or lockstep makes them moot.
   */
  readonly role: 'physical' | 'transit' | 'account';
  /** Objects, lists, numbers and booleans, changed in place. All that a later step or sample depends on is here. */
  readonly state: object;
  /** What `sample` writes. To gain a signal in mid-run, replace this with a longer list. */
  readonly signals?: readonly Channel[];
  /** What the Inspector shows under `state.NAME`, each made only when it is asked for. */
  readonly views?: Readonly<Record<string, () => unknown>>;

  /** Puts settings in force: at the start, at a branch and after a restore. The state's hash must stand. */
  configure?(settings: Settings): void;
  /** Before a step, and any frames that it takes to pay for it. */
  beforeStep?(number: number): void;
  /** At a frame's one read of the outside world. */
  read?(): void;
  /** After `read`: it waits for a program, and must be read again before the frame goes on. */
  readonly waiting?: boolean;
  /** Takes step `number`, which counts from 1. */
  step?(number: number): void;
  /** Writes the value of each signal into `row`, from index `at`. */
  sample?(row: Float64Array, at: number): void;
  /** For a part whose signals are dear: a `sample` from index 0 that may leave out all but those with these keys. */
  sampler?(keys: readonly string[]): (row: Float64Array) => void;
  /** State that is too large to copy whole. */
  savePages?(): readonly Page[];
  /** After `state` has been loaded from a snapshot and `configure` called: works out again whatever follows from it. */
  restored?(pages: readonly Page[]): void;
}
