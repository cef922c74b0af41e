import { setFlagsFromString } from 'node:v8';

let holders = 0;

/**
 * For work that streams a log and keeps nothing of it. Left alone, V8 answers its steady garbage by doubling the young
 * generation again and again, up to 128 MB, so a longer log would take more memory.
 */
export async function withSteadyHeap<Result>(work: () => Promise<Result>): Promise<Result> {
  if (holders++ === 0) setFlagsFromString('--semi-space-growth-factor=1');
  try {
    return await work();
  } finally {
    if (--holders === 0) setFlagsFromString('--semi-space-growth-factor=2');
  }
}
