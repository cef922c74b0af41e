/** Things worth stopping for. Steps count as the cursor does: an event at step N shows in the state after N steps. */

export const EVENT_KINDS = {
  timeout: 'Timeout',
  'hidden-silence': 'Hidden silence',
  repeat: 'Repeated tick',
  skip: 'Skipped command',
  'skipped-cycle': 'Skipped cycle',
  discard: 'Discarded time',
  outage: 'Link loss',
  'lost-request': 'Lost request',
  disconnect: 'Controller gone',
  'slow-loop': 'Slow loop',
  abort: 'Move aborted',
  override: 'Driver override',
  brake: 'Brake onset',
  gear: 'Gear change',
  airborne: 'Wheel airborne',
  gnss: 'GNSS fix',
  change: 'Setting changed',
  sleep: 'Sleep',
  'left-map': 'Left the map',
  rollover: 'Rolled over',
  fault: 'Simulation fault',
  program: 'Program warm-up',
  collision: 'Collision',
  disengage: 'Disengaged',
  gap: 'Gap in the log',
} as const;
export type EventKind = keyof typeof EVENT_KINDS;

export const CAUSES = ['controller', 'link', 'delivery', 'time-scale', 'lockstep'] as const;
export type Cause = (typeof CAUSES)[number];

/** What a log may show besides. It cannot be run again with a stage taken away, so it often leaves two in doubt. */
export const LOG_CAUSES = [
  'controller or link',
  'link or recorder',
  'driver',
  'request',
  'vehicle',
  'unknown',
] as const;
export type LogCause = (typeof LOG_CAUSES)[number];

/** The answer to "why?", built from the records of the commands involved. */
export interface Explanation {
  readonly cause: Cause | LogCause;
  readonly text: string;
  /** What happened, in order, each at a step that the window can jump to. */
  readonly facts: readonly { readonly step: number; readonly text: string }[];
  /** The remedy in words, and as `--set` keys where a setting cures it. */
  readonly cure: {
    readonly text: string;
    readonly settings: Readonly<Record<string, unknown>>;
    /** The settings were seen to cure it from this step on. */
    readonly step?: number;
  };
  /** Every stage that trials showed it to need, with `cause` first. Absent where none could be made. */
  readonly needed?: readonly Cause[];
  readonly trials?: readonly Outcome[];
}

/** What came of running the same moments again with something taken away. */
export interface Outcome {
  readonly text: string;
  readonly timesOut: boolean;
}

export interface RunEvent {
  /** Counts a run's events from 0. An event that lasts is reported again, under the same index, as it grows. */
  readonly index: number;
  readonly kind: EventKind;
  readonly step: number;
  /** The last step that it covers. */
  endStep: number;
  title: string;
  /** For a timeout, a hidden silence, or a log's disengagement. */
  why?: Explanation;
  subsystems?: string[];
  /** For a hidden silence: how long it lasted on the wall clock. */
  silenceS?: number;
}

/** A breakpoint, or a search through a saved run. */
export type Condition =
  | { readonly kind: 'event'; readonly event: EventKind }
  | { readonly kind: 'step'; readonly step: number }
  | {
      readonly kind: 'crossing';
      readonly channel: string;
      readonly threshold: number;
      readonly direction: 'above' | 'below' | 'either';
    };

/** Whether a channel crossed between two steps. Values are compared as they are stored, in single precision. */
export function crosses(condition: Condition & { kind: 'crossing' }, before: number, after: number): boolean {
  const [from, to, threshold] = [Math.fround(before), Math.fround(after), Math.fround(condition.threshold)];
  const rose = from <= threshold && to > threshold;
  const fell = from >= threshold && to < threshold;
  return condition.direction === 'above' ? rose : condition.direction === 'below' ? fell : rose || fell;
}
