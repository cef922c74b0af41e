import { create } from 'zustand';
import { messageOf } from '../../core/errors.ts';
import type { Tone } from './states.tsx';

export interface Toast {
  readonly text: string;
  readonly tone?: Tone;
  /** It stays until it is dismissed. */
  readonly lasting?: true;
  /** Such as Undo. */
  readonly action?: { readonly label: string; readonly run: () => unknown };
}

const MAX_TOASTS = 4;

export const useToasts = create((): { toasts: readonly Toast[] } => ({ toasts: [] }));

/** Shows a passing message. It replaces one with the same text. */
export function toast(text: string, options: Omit<Toast, 'text'> = {}): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text), { text, ...options }].slice(-MAX_TOASTS),
  }));
}

export function dismissToast(dismissed: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== dismissed) }));
}

/** Runs what the user asked for, and shows its failure as a toast. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error), { tone: 'danger' });
  }
}
