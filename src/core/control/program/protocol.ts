/** What Furrow and a user's controller say to each other. Over a pipe, each is one line of JSON. */
import type { ScriptedInput } from '../../scenario/nodes.ts';
import type { TopicMessage } from '../../sensing/report-feed.ts';

export const PROGRAM_PROTOCOL = 1;

/** A controller's own signals are the channels that begin so. */
export const USER_PREFIX = 'user.';

export type Params = Readonly<Record<string, unknown>>;

export interface RoutePoint {
  readonly xM: number;
  readonly yM: number;
}

export interface ProgramStart {
  readonly op: 'start';
  readonly protocol: number;
  readonly params: Params;
  readonly seed: number;
  readonly rateHz: number;
  /** Empty where the scenario has none. */
  readonly route: readonly RoutePoint[];
  /** For ROS 2 nodes. */
  readonly inputs?: readonly ScriptedInput[];
}

export interface ProgramCycle {
  readonly op: 'cycle';
  /** When it woke, on the controller's clock. */
  readonly timeS: number;
  /** Deadlines missed just before it. */
  readonly skipped: number;
  /** What has crossed the link back since the last cycle, oldest first. */
  readonly messages: readonly TopicMessage[];
  /** These come again only when a branch has changed them. */
  readonly params?: Params;
  readonly rateHz?: number;
  readonly inputs?: readonly ScriptedInput[];
}

/** East and north, in metres. */
export type MapPoint = readonly [xM: number, yM: number];
/** A point, or a path. */
export type Drawing = MapPoint | readonly MapPoint[];

export interface ProgramAnswer {
  /** The topics that it is told from now on. */
  readonly subscribe?: readonly string[];
  /** They cross the link together, as one command. */
  readonly messages?: readonly TopicMessage[];
  /** Each becomes the channel `user.NAME`, and holds its value. */
  readonly signals?: Readonly<Record<string, number | boolean | null>>;
  /** Each stays on the map until it is drawn again, or set to null. */
  readonly draw?: Readonly<Record<string, Drawing | null>>;
  /** When the next cycle is due, for a program that has timers of its own in place of `rateHz`. */
  readonly wakeS?: number;
  /** Sentences for the run's report. Each is an event too. */
  readonly notes?: readonly string[];
}

/** In place of an answer: there is none yet. The step stands still, and the next call to it asks again. */
export const NOT_YET = Symbol('not yet');

/** A user's controller. Whatever it throws fails the run, which keeps all that came before. */
export interface Program {
  start(start: ProgramStart): ProgramAnswer | typeof NOT_YET;
  cycle(cycle: ProgramCycle): ProgramAnswer | typeof NOT_YET;
  /** Asked after each answer or failure: what it printed meanwhile, and how long it really took. */
  account?(): { readonly log?: readonly string[]; readonly tookMs?: number };
  /** For the account of a failure. */
  lastLines?(): readonly string[];
  /** The run needs it no more. */
  close?(): void;
}
