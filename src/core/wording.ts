/** Figures as an explanation writes them. */
import { whole } from './numbers.ts';

export function duration(seconds: number): string {
  if (seconds >= 10) return `${Number(seconds.toFixed(1))} s`;
  return `${Number((seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0))} ms`;
}

export function plural(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}
