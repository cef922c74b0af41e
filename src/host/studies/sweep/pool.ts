/** Runs a sweep's variants on worker threads. */
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import type { VariantResult } from '../../../core/analysis/sweep-table.ts';
import { messageOf } from '../../../core/errors.ts';
import type { Progress } from '../../run/progress.ts';
import { threadUrl } from '../../threads.ts';
import type { SavedSweep } from './saved-sweeps.ts';
import { checkModel } from './sweep.ts';

/** A worker finds its next variant waiting, however many the sweep has. */
const VARIANTS_AHEAD = 2;

/**
 * Runs those of `variants` that have no result. Each result is saved as it comes, so an abort or a crash loses only
 * the variants under way. One that throws is saved as a failure, and the rest go on.
 */
export async function runVariants(
  sweep: SavedSweep,
  variants: readonly number[],
  { workers = availableParallelism(), signal, onProgress }: Progress & { workers?: number } = {},
): Promise<void> {
  const missing = sweep.missing(variants);
  if (missing.length === 0 || signal?.aborted) return;
  checkModel(sweep.plan);
  const threads = Math.min(workers, missing.length);
  const filename = threadUrl(import.meta.url, 'variant').href;
  const pool = new Tinypool({ filename, minThreads: threads, maxThreads: threads, workerData: sweep.load() });

  const waiting = missing.values();
  let done = variants.length - missing.length;
  let stopped = false;
  const feed = async (): Promise<void> => {
    for (const variant of waiting) {
      const result: VariantResult = await pool
        .run(variant)
        .catch((error) => ({ status: 'faulted', error: messageOf(error) }));
      if (stopped) return;
      sweep.put(variant, result);
      onProgress?.(++done, variants.length);
    }
  };
  const cutShort = Promise.withResolvers<void>();
  const abort = (): void => cutShort.resolve();
  signal?.addEventListener('abort', abort);
  // A worker that cannot even start is no variant's fault.
  pool.on('error', cutShort.reject);
  try {
    onProgress?.(done, variants.length);
    await Promise.race([Promise.all(Array.from({ length: threads * VARIANTS_AHEAD }, feed)), cutShort.promise]);
  } finally {
    stopped = true;
    signal?.removeEventListener('abort', abort);
    pool.cancelPendingTasks();
    await pool.destroy();
  }
}
