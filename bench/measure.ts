/** What the benchmarks share. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GCProfiler, getHeapStatistics } from 'node:v8';

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Prints one line. A target that was not met makes the script exit with 1. */
export function report(label: string, figure: string, met = true): void {
  console.log(`${label.padEnd(44)}${figure}${met ? '' : '  MISSED'}`);
  if (!met) process.exitCode = 1;
}

/** A new folder, which is removed when the script ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'furrow-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The CPU time of all this process's threads so far. */
export function cpuTimeS(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** All that the heap was asked for, whether it has been collected since or not. */
export function bytesAllocatedBy(work: () => void): number {
  // A sweep that is still under way would shrink the heap unseen.
  gc!();
  gc!();
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return bytes;
}
