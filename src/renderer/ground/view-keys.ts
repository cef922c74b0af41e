/** The keyboard in the map and in the 3D view. */
import { useState, type DOMAttributes, type KeyboardEvent } from 'react';

interface Nudge {
  readonly right: number;
  readonly up: number;
  readonly closer: number;
}

const STILL: Nudge = { right: 0, up: 0, closer: 0 };
const WITH_ALT: Partial<Record<string, Partial<Nudge>>> = {
  ArrowLeft: { right: -1 },
  ArrowRight: { right: 1 },
  ArrowUp: { up: 1 },
  ArrowDown: { up: -1 },
};
const ALONE: Partial<Record<string, Partial<Nudge>>> = { PageUp: { closer: 1 }, PageDown: { closer: -1 } };

function nudgeOf({ altKey, key }: KeyboardEvent): Partial<Nudge> | undefined {
  return (altKey ? WITH_ALT : ALONE)[key];
}

/** Takes a key that moves the camera. The plain arrows are left alone, since they step the run from anywhere. */
export function takeNudge(event: KeyboardEvent): Nudge | null {
  const nudge = nudgeOf(event);
  if (!nudge) return null;
  event.preventDefault();
  event.stopPropagation();
  return { ...STILL, ...nudge };
}

/** Whether the element that is given the handlers was reached, or last moved, by keyboard and not by pointer. */
export function useKeyboardFocus(): [keyed: boolean, handlers: DOMAttributes<HTMLElement>] {
  const [keyed, setKeyed] = useState(false);
  const handlers: DOMAttributes<HTMLElement> = {
    onFocus: ({ currentTarget }) => setKeyed(currentTarget.matches('[data-tabbing] :focus-visible')),
    onKeyDownCapture: (event) => nudgeOf(event) && setKeyed(true),
    onPointerDownCapture: () => setKeyed(false),
    onBlur: () => setKeyed(false),
  };
  return [keyed, handlers];
}
