import { useState } from 'react';

const kept = new WeakMap<object, object>();

type Change<State> = (changes: Partial<State> | ((state: State) => Partial<State>)) => void;

/** State of one component that outlasts its unmounting, as when its tab is hidden. The constant `initial` is its key. */
export function useKept<State extends object>(initial: State): [State, Change<State>] {
  const read = (): State => (kept.get(initial) as State | undefined) ?? initial;
  const [state, setState] = useState(read);
  const change: Change<State> = (changes) => {
    kept.set(initial, { ...read(), ...(typeof changes === 'function' ? changes(read()) : changes) });
    setState(read());
  };
  return [state, change];
}
