import { EVENT_KINDS, type EventKind, type RunEvent } from './events.ts';
import type { Part } from './part.ts';
import { duration, plural } from '../wording.ts';

/** Past this many events only the kinds that end a run or explain a loss of control are kept, up to twice as many. */
export const MAX_EVENTS = 50_000;
const VITAL: readonly EventKind[] = [
  'timeout',
  'hidden-silence',
  'disengage',
  'left-map',
  'rollover',
  'collision',
  'fault',
];

/** Happenings of one kind closer together than this are one event. */
const BURST_GAP_S = 0.25;

const BURST_TITLES = {
  repeat: (count: number): string => plural(count, 'repeated tick'),
  skip: (count: number): string => plural(count, 'skipped command'),
  'skipped-cycle': (count: number): string => `The controller missed ${plural(count, 'deadline')}`,
  discard: (count: number, stepHz: number): string => `The catch-up cap discarded ${duration(count / stepHz)}`,
  outage: (count: number): string => `An outage dropped ${plural(count, 'packet')}`,
  airborne: (count: number, stepHz: number): string => `A wheel was off the ground for ${duration(count / stepHz)}`,
};
type BurstKind = keyof typeof BURST_TITLES;
const BURST_KINDS = Object.keys(BURST_TITLES) as BurstKind[];

interface Burst {
  index: number;
  endStep: number;
  count: number;
}

function eventBit(kind: EventKind): number {
  return 1 << Object.keys(EVENT_KINDS).indexOf(kind);
}

/** A run's events. Only the counts are in a snapshot, so that its size does not grow with the run. */
export class EventLog implements Part {
  readonly id = 'events';
  readonly version = 1;
  readonly role = 'account';
  readonly state = {
    count: 0,
    dropped: 0,
    bursts: Object.fromEntries(BURST_KINDS.map((kind) => [kind, { index: -1, endStep: 0, count: 0 }])) as Record<
      BurstKind,
      Burst
    >,
  };
  readonly views = { events: () => ({ count: this.state.count, dropped: this.state.dropped }) };
  /** The `eventBit` of each kind that began in the latest step. */
  private fired = 0;
  private readonly events = new Map<number, RunEvent>();
  private readonly changed = new Set<RunEvent>();
  private readonly stepHz: number;

  constructor(stepHz: number) {
    this.stepHz = stepHz;
  }

  beforeStep(): void {
    this.fired = 0;
  }

  /** Whether an event of this kind began in the latest step. */
  began(kind: EventKind): boolean {
    return this.fired !== 0 && (this.fired & eventBit(kind)) !== 0;
  }

  /** Returns the new event's index, or -1 if there is no room for it. */
  add(kind: EventKind, step: number, title: string, details: Partial<RunEvent> = {}): number {
    const { state } = this;
    this.fired |= eventBit(kind);
    if (state.count >= (VITAL.includes(kind) ? 2 * MAX_EVENTS : MAX_EVENTS)) {
      state.dropped++;
      return -1;
    }
    const event = { index: state.count++, kind, step, endStep: step, title, ...details };
    this.events.set(event.index, event);
    this.changed.add(event);
    return event.index;
  }

  /** The event, for changing. It is missing when the run was restored without its earlier events. */
  revise(index: number): RunEvent | undefined {
    const event = this.events.get(index);
    if (event) this.changed.add(event);
    return event;
  }

  /** Adds `count` happenings to the present burst of this kind, or begins another. */
  note(kind: BurstKind, step: number, count: number): void {
    const burst = this.state.bursts[kind];
    if (burst.count === 0 || step - burst.endStep > BURST_GAP_S * this.stepHz) {
      this.describe(kind);
      burst.index = this.add(kind, step, '');
      burst.count = 0;
    }
    burst.endStep = step;
    burst.count += count;
  }

  all(): RunEvent[] {
    for (const kind of BURST_KINDS) this.describe(kind);
    return [...this.events.values()];
  }

  /**
   * Copies of the events that have been added or revised since the last call. They are then the caller's to keep: only
   * the vital ones, and bursts that may still grow, stay here, so that a long recording does not fill memory.
   */
  takeChanged(): RunEvent[] {
    for (const kind of BURST_KINDS) this.describe(kind);
    const events = [...this.changed].map((event) => ({ ...event })).sort((a, b) => a.index - b.index);
    this.changed.clear();
    const growing = BURST_KINDS.map((kind) => this.state.bursts[kind].index);
    for (const { index, kind } of this.events.values()) {
      if (!VITAL.includes(kind) && !growing.includes(index)) this.events.delete(index);
    }
    return events;
  }

  /** After `state` has been loaded: takes those of `earlier` that had begun by then. */
  restore(earlier: readonly RunEvent[], step: number): void {
    this.events.clear();
    this.changed.clear();
    this.fired = 0;
    for (const event of earlier) {
      if (event.index < this.state.count)
        this.events.set(event.index, { ...event, endStep: Math.min(event.endStep, step) });
    }
  }

  private describe(kind: BurstKind): void {
    const { index, endStep, count } = this.state.bursts[kind];
    const event = this.events.get(index);
    const title = BURST_TITLES[kind](count, this.stepHz);
    if (event === undefined || (event.title === title && event.endStep === endStep)) return;
    Object.assign(this.revise(index)!, { title, endStep });
  }
}
