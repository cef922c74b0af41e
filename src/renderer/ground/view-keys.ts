import type { KeyboardEvent } from 'react';

export interface Nudge {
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

/** Takes a key that moves the camera. The plain arrows are left alone, since they step the run from anywhere. */
export function takeNudge(event: KeyboardEvent): Nudge | null {
  const nudge = (event.altKey ? WITH_ALT : ALONE)[event.key];
  if (!nudge) return null;
  event.preventDefault();
  event.stopPropagation();
  return { ...STILL, ...nudge };
}
