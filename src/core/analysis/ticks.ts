/** Round numbers: for the ticks of a chart's axis, and for the values that a sweep or a search tries. */

/** Drops the binary residue of decimal arithmetic, so that 3 * 0.1 is 0.3. */
export function tidy(value: number): number {
  return Number(value.toPrecision(14));
}

/** The greatest power of ten that is at most `size`, times ten to the power of `shift`. */
export function decadeOf(size: number, shift = 0): number {
  const [, exponent] = size.toExponential(9).split('e');
  return Number(`1e${Number(exponent) + shift}`);
}

/** The least of 1, 2 or 5 times a power of ten that is at least `size`. */
export function roundUp(size: number): number {
  const power = decadeOf(size);
  return power * ([1, 2, 5].find((multiple) => multiple * power >= size * (1 - 1e-9)) ?? 10);
}

/** Round values within a domain, at most `count` intervals of them. */
export function ticksOf([low, high]: readonly [number, number], count: number, leastSpacing = 0): number[] {
  const spacing = Math.max(leastSpacing, roundUp((high - low) / Math.max(1, count)));
  const first = Math.ceil(low / spacing - 1e-9);
  const length = Math.floor(high / spacing + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * spacing).toPrecision(12)));
}
