/** Runs a sweep's variants on worker threads. */
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import type { VariantResult } from '../../../core/analysis/sweep-table.ts';
import { messageOf } from '../../../core/errors.ts';
import type { Progress } from '../../run/progress.ts';
import { threadUrl } from '../../threads.ts';
import { STUDY_LIMITS } from '../worker-limits.ts';
import type { SavedSweep } from './saved-sweeps.ts';
import { checkModel } from './sweep.ts';
import type { Assignment } from './variant.thread.ts';

/** A worker finds its next variant waiting, however many the sweep has. */
const VARIANTS_AHEAD = 2;

export interface Pass {
  /** The variants that an abort kept from being run. */
  readonly left: number;
  /** Says where the earlier results are kept, if a run came out differently this time. */
  readonly remark: string | null;
}

/**
 * Runs those of `variants` that have no result, or with `again` all of them. Each result is saved as it comes, so an
 * abort or a crash loses only the variants under way. One that throws is saved as a failure, and the rest go on.
 */
export async function runVariants(
  sweep: SavedSweep,
  variants: readonly number[],
  { workers, again, signal, onProgress }: Progress & { workers?: number; again?: boolean } = {},
): Promise<Pass> {
  const left = new Set(again ? variants : sweep.missing(variants));
  let remark: string | null = null;
  const report = (): void => onProgress?.(variants.length - left.size, variants.length);
  const save = (variant: number, result: VariantResult): void => {
    if (sweep.contradicts(variant, result)) {
      const { id, name } = sweep.setAside([...left]);
      remark = `Variant ${variant} came out differently this time. What was there is kept as sweep ${id}, "${name}".`;
    }
    sweep.put(variant, result);
    left.delete(variant);
    report();
  };
  if (left.size > 0 && !signal?.aborted) {
    checkModel(sweep.plan);
    report();
    await runOnThreads(sweep, [...left], Math.min(workers ?? availableParallelism(), left.size), save, signal);
  }
  return { left: left.size, remark };
}

async function runOnThreads(
  sweep: SavedSweep,
  variants: readonly number[],
  threads: number,
  save: (variant: number, result: VariantResult) => void,
  signal?: AbortSignal,
): Promise<void> {
  // Workers are asked to stop. One that is ended from outside could not wait for its program's process to go.
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const askToStop = (): void => void Atomics.store(stop, 0, 1);
  const workerData: Assignment = { sweep: sweep.load(), stop };
  const filename = threadUrl(import.meta.url, 'variant').href;
  const pool = new Tinypool({
    filename,
    minThreads: threads,
    maxThreads: threads,
    workerData,
    resourceLimits: STUDY_LIMITS,
  });

  const waiting = variants.values();
  const feed = async (): Promise<void> => {
    for (const variant of waiting) {
      const result: VariantResult | null = await pool
        .run(variant)
        .catch((error) => ({ status: 'faulted', error: messageOf(error) }));
      if (!result || Atomics.load(stop, 0)) return;
      save(variant, result);
    }
  };
  // A worker that cannot even start is no variant's fault.
  const broken = new Promise((_, reject) => pool.on('error', reject));
  signal?.addEventListener('abort', askToStop);
  if (signal?.aborted) askToStop();
  try {
    await Promise.race([Promise.all(Array.from({ length: threads * VARIANTS_AHEAD }, feed)), broken]);
  } finally {
    askToStop();
    signal?.removeEventListener('abort', askToStop);
    pool.cancelPendingTasks();
    await pool.destroy();
  }
}
