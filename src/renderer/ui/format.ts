/** Numbers and errors as the window writes them. */
import { fixed } from '../../core/numbers.ts';

export { whole as formatCount, figure as formatValue } from '../../core/numbers.ts';
export { plural } from '../../core/wording.ts';

/** Solver time at a step, as in 10.033 s. */
export function formatTime(step: number, stepHz: number): string {
  return `${fixed(step / stepHz, 3)} s`;
}

export function formatDate(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** What was thrown, as a sentence for the user. */
export function formatError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
