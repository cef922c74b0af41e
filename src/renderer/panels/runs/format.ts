import { scaled } from '../../../core/numbers.ts';

/** As in "3.2 MB". */
export function formatBytes(bytes: number): string {
  return scaled(bytes, 'B');
}

/** As in "20 s" or "40 min". */
export function formatLength(seconds: number): string {
  const [length, unit] =
    seconds >= 3600 ? [seconds / 3600, 'h'] : seconds >= 120 ? [seconds / 60, 'min'] : [seconds, 's'];
  return `${Number(length.toFixed(1))} ${unit}`;
}

export function totalBytes(runs: readonly { bytes: number }[]): number {
  return runs.reduce((sum, run) => sum + run.bytes, 0);
}
