import { setImmediate } from 'node:timers/promises';

/** Long work looks at both of these, and lets the event loop turn, after each slice of steps. */
export interface Progress {
  readonly signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** Reports progress and lets other work run. Returns whether to go on. */
export async function reportAndYield({ signal, onProgress }: Progress, done: number, total: number): Promise<boolean> {
  onProgress?.(done, total);
  await setImmediate();
  return !signal?.aborted;
}

/** The progress of run `index` of `count`, reported as that of them all. */
export function partOf({ signal, onProgress }: Progress, index: number, count: number): Progress {
  onProgress?.(index, count);
  return { signal, onProgress: (done, total) => onProgress?.(index + done / total, count) };
}
