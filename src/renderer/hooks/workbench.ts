/** The window's one workbench, and how components read it. */
import { useSyncExternalStore } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type {} from '../../protocol/window-api.ts';
import type { CallName, ParametersOf, ResultOf } from '../../protocol/api.ts';
import { Workbench } from '../model/workbench.ts';
import { toast } from '../ui/index.ts';

export const { desktop, on: onNotice } = window.furrow;

export const workbench = new Workbench({ service: window.furrow, desktop, storage: localStorage, toast });

/** Asks the service for what a panel shows. The session takes its orders from the model alone, which keeps their order. */
export function call<Name extends QueryName>(name: Name, parameters: ParametersOf<Name>): Promise<ResultOf<Name>> {
  return workbench.call(name, parameters);
}

export type QueryName = Exclude<CallName, `session.${string}`>;

const subscribe = (listener: () => void): (() => void) => workbench.subscribe(listener);

/** Something worked out from the model. The component renders when it changes, or when a member of it does. */
export function useWorkbench<Value>(read: (workbench: Workbench) => Value): Value {
  const stable = useShallow(read);
  return useSyncExternalStore(subscribe, () => stable(workbench));
}

type States = {
  [Name in keyof Workbench as Workbench[Name] extends { state: object } ? Name : never]: Workbench[Name] extends {
    state: infer State;
  }
    ? State
    : never;
};

/** The state of one slice, or a part of it. `pick` returns something that is in the state, or a primitive. */
export function useSlice<Name extends keyof States, Value = States[Name]>(
  name: Name,
  pick = (state: States[Name]): Value => state as Value,
): Value {
  return useSyncExternalStore(subscribe, () => pick(workbench[name].state as States[Name]));
}
