import { InvalidArgumentError } from 'commander';

export const RUN_ARGUMENT = "a run's id, the start of it, or its number";

/** Reads an option such as `--step`. Reports print 1,204, so that is accepted too. */
export function parseWhole(text: string): number {
  const value = Number(text.replaceAll(',', ''));
  if (/^-?(\d+|\d{1,3}(,\d{3})+)$/.test(text.trim()) && Number.isSafeInteger(value)) return value;
  throw new InvalidArgumentError('Give a whole number.');
}

/** Reads an option that takes a number from 0 to `max`. */
export function amountUpTo(max: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Number.isFinite(value) && value >= 0 && value <= max) return value;
    throw new InvalidArgumentError(
      `Give a number ${max === Infinity ? 'of 0 or more' : `from 0 to ${max}`}, such as 0.05.`,
    );
  };
}

const MAX_WORKERS = 256;

export function parseWorkers(text: string): number {
  const count = parseWhole(text);
  if (count < 1 || count > MAX_WORKERS) throw new InvalidArgumentError(`Give a number from 1 to ${MAX_WORKERS}.`);
  return count;
}
