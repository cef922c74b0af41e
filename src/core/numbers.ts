/**
 * Numbers as the window, the command line and the reports all write them, in every locale: a point, commas between
 * thousands, no exponent and no "-0". A missing value is a dash. JSON and CSV do not come through here.
 */

type Maybe = number | null | undefined;

/** With that many decimals, as in "1,204.50". */
export function fixed(value: Maybe, decimals: number): string {
  if (value === null || value === undefined || Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? '∞' : '-∞';
  // From 1e21, toFixed writes an exponent.
  const digits = size < 1e21 ? size.toFixed(decimals) : BigInt(size).toString();
  const sign = value < 0 && /[1-9]/.test(digits) ? '-' : '';
  return sign + digits.replace(/^\d+/, (part) => part.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** A step or a count, as in "1,204". */
export function whole(value: number): string {
  return fixed(value, 0);
}

/**
 * To `digits` significant digits, or the whole part if that is longer, and at most `digits + 2` decimals. What is too
 * small for those but is not zero is "≈0".
 */
export function figure(value: Maybe, unit = '', digits = 4): string {
  if (value === null || value === undefined || Number.isNaN(value)) return '–';
  const exponent = Number(value.toExponential(digits - 1).split('e')[1] ?? 0);
  const decimals = Math.min(Math.max(digits - 1 - exponent, 0), digits + 2);
  const padded = fixed(value, decimals);
  const trimmed = padded.includes('.') ? padded.replace(/\.?0+$/, '') : padded;
  const text = trimmed === '0' && value !== 0 ? '≈0' : trimmed;
  return unit ? `${text} ${unit}` : text;
}

/** A difference, as in "+0.25 m". */
export function signedFigure(value: Maybe, unit = ''): string {
  const text = figure(value, unit);
  return (value ?? 0) > 0 && !text.startsWith('≈') ? `+${text}` : text;
}

const PREFIXES = Object.entries({ G: 1e9, M: 1e6, k: 1e3 });

/** With the SI prefix that suits it, as in "3.2 MB" or "465 kB". */
export function scaled(value: number, unit: string): string {
  const [prefix, factor] = PREFIXES.find(([, each]) => Math.abs(value) >= 0.9995 * each) ?? ['', 1];
  const size = value / factor;
  return `${fixed(size, factor === 1 || Math.abs(size) >= 99.95 ? 0 : 1)} ${prefix}${unit}`;
}
