/** Numbers with the digits that a range needs. */
import { decadeOf } from '../../core/analysis/ticks.ts';
import { figure, fixed } from '../../core/numbers.ts';

/** Samples are kept in single precision, which has about this many. */
const STORED_DIGITS = 7;
const MAX_DECIMALS = 9;

function exponentOf(size: number): number {
  return Math.round(Math.log10(decadeOf(size)));
}

/** To a thousandth of `span`, which is finer than a chart shows, and to `digits` digits where one more decimal, up to three, gives them. */
export function readout(value: number | undefined, span: number, digits = 4): string {
  if (value === undefined || value === 0 || !Number.isFinite(value)) return figure(value);
  const exponent = exponentOf(Math.abs(value));
  const [forSpan, forDigits] = [span > 0 ? 3 - exponentOf(span) : 3, digits - 1 - exponent];
  const wanted = Math.max(forSpan, Math.min(forDigits, forSpan + 1, 3));
  const decimals = Math.max(0, Math.min(wanted, STORED_DIGITS - 1 - exponent, MAX_DECIMALS));
  const rounded = Number(value.toFixed(decimals));
  if (rounded === 0) return '≈0';
  const text = fixed(value, decimals);
  // Zeros at the end tell that a value is merely near a round one.
  return decimals > 0 && Math.abs(rounded / value - 1) < 1e-7 ? text.replace(/\.?0+$/, '') : text;
}

/** A difference, as in "+0.0102". */
export function signedReadout(value: number, span: number, digits?: number): string {
  const text = readout(value, span, digits);
  return value > 0 && text !== '≈0' ? `+${text}` : text;
}

const PREFIXES = [
  { size: 1e9, prefix: 'G' },
  { size: 1e6, prefix: 'M' },
  { size: 1e3, prefix: 'k' },
  { size: 1e-6, prefix: 'µ' },
  { size: 1e-9, prefix: 'n' },
];

export interface Tick {
  readonly at: number;
  readonly label: string;
}

/** Evenly spaced ticks, each with just the decimals that tell it from the next. A prefix keeps long ones short. */
export function labelTicks(ticks: readonly number[]): Tick[] {
  const most = Math.max(...ticks.map(Math.abs));
  const spacing = ticks.length > 1 ? Number((ticks[1] - ticks[0]).toPrecision(2)) : most || 1;
  const isLong = (most >= 1e5 && spacing >= 1e3) || (most > 0 && most < 1e-4);
  const { size = 1, prefix = '' } = (isLong && PREFIXES.find((each) => most >= each.size / (most < 1 ? 10 : 1))) || {};
  const decimals = Math.max(0, -exponentOf(spacing / size));
  const label = (at: number): string =>
    ticks.length > 1 ? fixed(at / size, decimals) : figure(at / size, '', STORED_DIGITS);
  return ticks.map((at) => ({ at, label: at === 0 ? '0' : label(at) + prefix }));
}
