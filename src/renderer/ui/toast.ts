import { createStore, useStore } from 'zustand';
import { formatError } from './format.ts';
import type { Tone } from './states.tsx';

export interface Toast {
  readonly id: number;
  readonly text: string;
  readonly tone?: Tone;
  /** It stays until it is dismissed. */
  readonly lasting?: true;
  /** It takes the place of an earlier one on the same topic. */
  readonly topic?: string;
  /** Such as Undo. */
  readonly action?: { readonly label: string; readonly run: () => unknown };
  /** A second choice, after an "or". */
  readonly alternative?: Toast['action'];
}

const MAX_PASSING_TOASTS = 3;

let lastId = 0;

const store = createStore((): { toasts: readonly Toast[] } => ({ toasts: [] }));

export function currentToasts(): readonly Toast[] {
  return store.getState().toasts;
}

export function useToasts(): readonly Toast[] {
  return useStore(store, ({ toasts }) => toasts);
}

/** Shows a passing message. It replaces one with the same text. */
export function toast(text: string, options: Omit<Toast, 'id' | 'text'> = {}): void {
  const stays = (other: Toast): boolean => other.text !== text && (!other.topic || other.topic !== options.topic);
  const toasts = [...currentToasts().filter(stays), { id: ++lastId, text, ...options }];
  const crowdedOut = toasts.filter(({ lasting }) => !lasting).slice(0, -MAX_PASSING_TOASTS);
  store.setState({ toasts: toasts.filter((other) => !crowdedOut.includes(other)) });
}

export function dismissToast(dismissed: Toast): void {
  store.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== dismissed) }));
}

/** Runs what the user asked for, and shows its failure as a toast. */
export async function attempt(action: () => unknown, show = toast): Promise<void> {
  try {
    await action();
  } catch (error) {
    show(formatError(error), { tone: 'danger' });
  }
}
