import { EVENT_KINDS, type Condition } from '../../core/kernel/events.ts';
import { formatCount } from '../ui/format.ts';
import { Slice } from './slice.ts';

export interface Breakpoint {
  readonly condition: Condition;
  /** It pauses the simulation, and the playback of what was recorded. Either way it can be searched for. */
  readonly armed: boolean;
}

export const ON_TIMEOUT: Condition = { kind: 'event', event: 'timeout' };

const CROSSINGS = { above: 'rises above', below: 'falls below', either: 'crosses' } as const;

export const CROSSING_OPTIONS = Object.entries(CROSSINGS).map(([value, label]) => ({
  value: value as keyof typeof CROSSINGS,
  label,
}));

/** No two conditions have the same description. */
export function describeCondition(condition: Condition): string {
  switch (condition.kind) {
    case 'event':
      return EVENT_KINDS[condition.event];
    case 'step':
      return `Step ${formatCount(condition.step)}`;
    case 'crossing':
      return `${condition.channel} ${CROSSINGS[condition.direction]} ${condition.threshold}`;
  }
}

interface BreakpointsState {
  readonly breakpoints: readonly Breakpoint[];
}

/** The user's conditions, which both pause the simulation and search saved runs. They are remembered. */
export class BreakpointsSlice extends Slice<BreakpointsState> {
  protected current: BreakpointsState = { breakpoints: [{ condition: ON_TIMEOUT, armed: false }] };

  override connect(): void {
    this.remember('breakpoints', ['breakpoints']);
    this.subscribe(() => void this.workbench.attempt(() => this.send()));
  }

  get armed(): Condition[] {
    return this.state.breakpoints.filter(({ armed }) => armed).map(({ condition }) => condition);
  }

  isArmed(condition: Condition): boolean {
    return this.state.breakpoints[this.#indexOf(condition)]?.armed ?? false;
  }

  /** Adds the condition if it is new. */
  arm(condition: Condition, armed: boolean): void {
    this.set({ breakpoints: this.state.breakpoints.toSpliced(this.#indexOf(condition), 1, { condition, armed }) });
  }

  remove(condition: Condition): void {
    this.set({ breakpoints: this.state.breakpoints.toSpliced(this.#indexOf(condition), 1) });
  }

  async send(): Promise<void> {
    await this.workbench.call('session.breakpoints', { conditions: this.armed });
  }

  /** Just past the end, if it is not listed. */
  #indexOf(condition: Condition): number {
    const { breakpoints } = this.state;
    const index = breakpoints.findIndex((other) => describeCondition(other.condition) === describeCondition(condition));
    return index < 0 ? breakpoints.length : index;
  }
}
