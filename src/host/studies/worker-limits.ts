import type { ResourceLimits } from 'node:worker_threads';

/**
 * For a worker that simulates one run after another, and keeps nothing of them. Left alone, V8 answers their steady
 * garbage by doubling the young generation again and again, and a heap that may pass 2 GB grows fourfold between
 * collections. A longer study would then take more memory.
 */
export const STUDY_LIMITS: ResourceLimits = { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 2000 };
