/**
 * Elementary functions that give the same bits on every JavaScript engine.
 *
 * The language leaves the last bits of `Math.sin` and its kin to the engine, and a replay cannot afford that. These use
 * only what IEEE 754 rounds exactly: + - * / and the square root. Each reduces its argument to a short interval and sums
 * a Taylor series there, to within a few units in the last place.
 */

import { ZERO } from './scalar.ts';

/**
 * A number that a function replaces with its result. V8 allocates a box for each number that it passes to or returns from
 * a call that it did not inline, and what it inlines varies. Code that must never allocate uses the `apply` forms.
 */
export class Operand {
  value = ZERO;
}

const scratch = new Operand();
const abscissa = new Operand();

// Each constant is split so that its head times a whole number below 2^20 is exact (Cody and Waite).
const HALF_PI_HEAD = 1.5707963267341256;
const HALF_PI_TAIL = 6.077100506506192e-11;
const LN2_HEAD = 0.6931471803691238;
const LN2_TAIL = 1.9082149292705877e-10;

const MIN_EXPONENT = -1074;
const MAX_EXPONENT = 1023;
const POWERS_OF_TWO = new Float64Array(MAX_EXPONENT - MIN_EXPONENT + 1);
for (let i = 0; i < POWERS_OF_TWO.length; i++) POWERS_OF_TWO[i] = i === 0 ? Number.MIN_VALUE : 2 * POWERS_OF_TWO[i - 1];

/** 2^(j/32), as the product of the repeated square roots of 2 that the bits of j select. */
const ROOTS_OF_TWO = Float64Array.from({ length: 32 }, (_, j) => {
  let root = 1;
  for (let bit = 1; bit < 32; bit *= 2) root = Math.sqrt(j & bit ? 2 * root : root);
  return root;
});

/** atan(j/8). */
const ARCTANGENTS = Float64Array.of(
  0,
  0.12435499454676144,
  0.24497866312686414,
  0.35877067027057225,
  0.4636476090008061,
  0.5585993153435624,
  0.6435011087932844,
  0.7188299996216245,
  0.7853981633974483,
);

const bits = new DataView(new ArrayBuffer(8));

/** sin(x + quarterTurns * pi/2). Accurate for |x| up to about a million. */
function applyShiftedSine(operand: Operand, quarterTurns: number): Operand {
  const x = operand.value;
  const k = Math.floor(x * (2 / Math.PI) + 0.5);
  const r = x - k * HALF_PI_HEAD - k * HALF_PI_TAIL;
  const s = r * r;
  const quadrant = (k + quarterTurns) & 3;
  let value: number;
  if (quadrant & 1) {
    const tail = -1 / 3628800 + s * (1 / 479001600 + s * (-1 / 87178291200 + s * (1 / 20922789888000)));
    value = 1 + s * (-1 / 2 + s * (1 / 24 + s * (-1 / 720 + s * (1 / 40320 + s * tail))));
  } else {
    const tail = -1 / 39916800 + s * (1 / 6227020800 + s * (-1 / 1307674368000));
    value = r + r * s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * (1 / 362880 + s * tail))));
  }
  operand.value = quadrant & 2 ? -value : value;
  return operand;
}

export function sin(x: number): number {
  scratch.value = x;
  return applyShiftedSine(scratch, 0).value;
}

export function cos(x: number): number {
  scratch.value = x;
  return applyShiftedSine(scratch, 1).value;
}

export function tan(x: number): number {
  scratch.value = x;
  return applyTan(scratch).value;
}

export function applyTan(operand: Operand): Operand {
  const x = operand.value;
  const sine = applyShiftedSine(operand, 0).value;
  operand.value = x;
  operand.value = sine / applyShiftedSine(operand, 1).value;
  return operand;
}

export function atan(x: number): number {
  scratch.value = x;
  return applyAtan(scratch).value;
}

export function applyAtan(operand: Operand): Operand {
  const x = operand.value;
  const size = Math.abs(x);
  const a = size > 1 ? 1 / size : size;
  // atan a = atan c + atan((a - c) / (1 + a c)), with c the nearest eighth.
  const j = (a * 8 + 0.5) | 0;
  const t = (a - j / 8) / (1 + (a * j) / 8);
  const s = t * t;
  const series = -1 / 3 + s * (1 / 5 + s * (-1 / 7 + s * (1 / 9 + s * (-1 / 11 + s * (1 / 13)))));
  const angle = ARCTANGENTS[j] + (t + t * s * series);
  const unsigned = size > 1 ? Math.PI / 2 - angle : angle;
  operand.value = x < 0 ? -unsigned : unsigned;
  return operand;
}

export function atan2(y: number, x: number): number {
  scratch.value = y;
  abscissa.value = x;
  return applyAtan2(scratch, abscissa).value;
}

/** The angle of (x, y), in (-pi, pi], which replaces y. The origin gives 0. */
export function applyAtan2(operand: Operand, { value: x }: Operand): Operand {
  const y = operand.value;
  operand.value = y === 0 ? 0 : y / Math.abs(x);
  applyAtan(operand);
  if (x < 0) operand.value = (y < 0 ? -Math.PI : Math.PI) - operand.value;
  return operand;
}

export function exp(x: number): number {
  scratch.value = x;
  return applyExp(scratch).value;
}

export function applyExp(operand: Operand): Operand {
  const x = operand.value;
  if (!(x > -744 && x <= 709.78)) {
    operand.value = x < 0 ? 0 : x * Infinity;
    return operand;
  }
  const k = Math.floor(x * (32 / Math.LN2) + 0.5) | 0;
  const r = x - k * (LN2_HEAD / 32) - k * (LN2_TAIL / 32);
  const s = r * r;
  const series = 1 + (r + s * (1 / 2 + r * (1 / 6) + s * (1 / 24 + r * (1 / 120) + s * (1 / 720))));
  operand.value = series * ROOTS_OF_TWO[k & 31] * POWERS_OF_TWO[(k >> 5) - MIN_EXPONENT];
  return operand;
}

/** The natural logarithm. */
export function log(x: number): number {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x > 0 ? x : NaN;
  // x = m 2^k with m near 1. A subnormal is scaled by 2^54 first, so that its exponent can be read.
  const shift = x < 1e-300 ? 54 : 0;
  bits.setFloat64(0, x * POWERS_OF_TWO[shift - MIN_EXPONENT] * Math.SQRT2);
  const k = Math.min((bits.getUint16(0) >> 4) - 1023 - shift, MAX_EXPONENT);
  const m = x / POWERS_OF_TWO[k - MIN_EXPONENT];
  // ln m = 2 atanh t.
  const t = (m - 1) / (m + 1);
  const s = t * t;
  const q = s * s;
  const even = 2 / 3 + q * (2 / 7 + q * (2 / 11 + q * (2 / 15 + q * (2 / 19))));
  const odd = 2 / 5 + q * (2 / 9 + q * (2 / 13 + q * (2 / 17 + q * (2 / 21))));
  return k * LN2_HEAD + (2 * t + (t * s * (even + s * odd) + k * LN2_TAIL));
}

/** `base` to any power, for a base that is not negative. The error grows with the logarithm of the result. */
export function pow(base: number, exponent: number): number {
  return exponent === 0 ? 1 : exp(exponent * log(base));
}
