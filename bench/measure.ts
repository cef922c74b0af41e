/** What the benchmarks share. */

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Prints one line. A target that was not met makes the script exit with 1. */
export function report(label: string, figure: string, met = true): void {
  console.log(`${label.padEnd(44)}${figure}${met ? '' : '  MISSED'}`);
  if (!met) process.exitCode = 1;
}
