/** The user's conditions, which both pause the simulation and search saved runs. They are remembered. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { EVENT_KINDS, type Condition } from '../../core/kernel/events.ts';
import { call } from '../service/call.ts';
import { formatCount } from '../ui/format.ts';

export interface Breakpoint {
  readonly condition: Condition;
  /** It pauses the simulation. Either way it can be searched for. */
  readonly armed: boolean;
}

export const ON_TIMEOUT: Condition = { kind: 'event', event: 'timeout' };

export const useBreakpoints = create(
  persist((): { breakpoints: readonly Breakpoint[] } => ({ breakpoints: [{ condition: ON_TIMEOUT, armed: false }] }), {
    name: 'breakpoints',
  }),
);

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

function isSame(a: Condition, b: Condition): boolean {
  return describeCondition(a) === describeCondition(b);
}

export function useIsArmed(condition: Condition): boolean {
  return useBreakpoints(({ breakpoints }) =>
    breakpoints.some((other) => other.armed && isSame(other.condition, condition)),
  );
}

/** Adds the condition if it is new. */
export function setBreakpoint(condition: Condition, armed: boolean): void {
  useBreakpoints.setState(({ breakpoints }) => {
    const index = breakpoints.findIndex((other) => isSame(other.condition, condition));
    return { breakpoints: breakpoints.toSpliced(index < 0 ? breakpoints.length : index, 1, { condition, armed }) };
  });
}

export function removeBreakpoint(condition: Condition): void {
  useBreakpoints.setState(({ breakpoints }) => ({
    breakpoints: breakpoints.filter((other) => !isSame(other.condition, condition)),
  }));
}

export async function sendBreakpoints(): Promise<void> {
  const armed = useBreakpoints.getState().breakpoints.filter((breakpoint) => breakpoint.armed);
  await call('session.breakpoints', { conditions: armed.map(({ condition }) => condition) });
}
