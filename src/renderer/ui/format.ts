/** Numbers as the window writes them. */

const integers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const fractions = new Intl.NumberFormat('en-US', { maximumFractionDigits: 12 });

/** A step or a count, as in 1,204. */
export function formatCount(count: number): string {
  return integers.format(count);
}

/** A value to `digits` significant digits, or its whole part if that is longer. A missing one is a dash. */
export function formatValue(value: number | null | undefined, unit = '', digits = 4): string {
  if (value === null || value === undefined || Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  let text = String(rounded);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) text = value.toExponential(2);
  else if (size >= 1000) text = Number.isInteger(rounded) ? formatCount(value) : fractions.format(rounded);
  return unit ? `${text} ${unit}` : text;
}

/** Solver time at a step, as in 10.033 s. */
export function formatTime(step: number, stepHz: number): string {
  return `${(step / stepHz).toFixed(3)} s`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** What was thrown, as a sentence for the user. */
export function formatError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
