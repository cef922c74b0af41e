/** What an expression may do with its values. NaN stands for "no value", in and out. True is 1 and false is 0. */
import { applyAtan2, atan, cos, exp, log, Operand, pow, sin, tan } from '../math/elementary.ts';
import { clamp, DEGREE, hypot } from '../math/scalar.ts';

export type Operation = (a: number, b: number, c: number) => number;

/** Values are compared as they are stored, in single precision, so a live run and its saved columns agree. */
function comparison(ifBelow: number, ifEqual: number, ifAbove: number): Operation {
  return (a, b) => {
    const x = Math.fround(a);
    const y = Math.fround(b);
    return x < y ? ifBelow : x > y ? ifAbove : x === y ? ifEqual : NaN;
  };
}

const COMPARISONS: Readonly<Record<string, Operation>> = {
  '<': comparison(1, 0, 0),
  '<=': comparison(1, 1, 0),
  '>': comparison(0, 0, 1),
  '>=': comparison(0, 1, 1),
  '==': comparison(0, 1, 0),
  '!=': comparison(1, 0, 1),
};

/** A whole power is multiplied out, which is exact and takes a negative base. */
function power(base: number, exponent: number): number {
  if (Number.isNaN(base + exponent)) return NaN;
  if (!Number.isInteger(exponent) || Math.abs(exponent) > 64) return base < 0 ? NaN : pow(base, exponent);
  let product = 1;
  for (let i = Math.abs(exponent); i > 0; i--) product *= base;
  return exponent < 0 ? 1 / product : product;
}

export const BINARY: Readonly<Record<string, Operation>> = {
  ...COMPARISONS,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': power,
  // One side may settle these where the other has no value.
  '&&': (a, b) => (a === 0 || b === 0 ? 0 : a && b ? 1 : NaN),
  '||': (a, b) => (a || b ? 1 : a === 0 && b === 0 ? 0 : NaN),
};

export const UNARY: Readonly<Record<string, Operation>> = {
  '-': (a) => -a,
  '+': (a) => a,
  '!': (a) => (Number.isNaN(a) ? NaN : Number(a === 0)),
};

const [rise, run] = [new Operand(), new Operand()];

/** Each takes as many values as it declares. */
export const FUNCTIONS: Readonly<Record<string, Operation>> = {
  ...{ abs: Math.abs, sign: Math.sign, sqrt: Math.sqrt, floor: Math.floor, ceil: Math.ceil, round: Math.round },
  ...{ min: Math.min, max: Math.max, clamp, hypot, pow: power, exp, log, sin, cos, tan, atan },
  atan2: (y, x) => {
    [rise.value, run.value] = [y, x];
    return applyAtan2(rise, run).value;
  },
  deg: (radians) => radians / DEGREE,
  rad: (degrees) => degrees * DEGREE,
  wrap: (radians) => radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI)),
};

export const choose: Operation = (test, yes, no) => (Number.isNaN(test) ? NaN : test ? yes : no);

/** Works out the first `count` values of a column. */
export type Loop = (count: number) => void;

/** The commonest operations have loops of their own, since one that may call any function boxes every number. */
export function loopOf(operation: Operation, out: Float64Array, [a, b = a, c = a]: readonly Float64Array[]): Loop {
  const isComparison = Object.values(COMPARISONS).includes(operation);
  const [name] = Object.entries({ ...BINARY, ...FUNCTIONS }).find(([, each]) => each === operation) ?? [];
  return (count) => {
    let i = 0;
    if (isComparison) for (; i < count; i++) out[i] = operation(a[i], b[i], 0);
    else if (name === '+') for (; i < count; i++) out[i] = a[i] + b[i];
    else if (name === '-') for (; i < count; i++) out[i] = a[i] - b[i];
    else if (name === '*') for (; i < count; i++) out[i] = a[i] * b[i];
    else if (name === '/') for (; i < count; i++) out[i] = a[i] / b[i];
    else if (name === 'abs') for (; i < count; i++) out[i] = Math.abs(a[i]);
    else if (name === 'min') for (; i < count; i++) out[i] = Math.min(a[i], b[i]);
    else if (name === 'max') for (; i < count; i++) out[i] = Math.max(a[i], b[i]);
    else if (name === 'hypot') for (; i < count; i++) out[i] = hypot(a[i], b[i]);
    else for (; i < count; i++) out[i] = operation(a[i], b[i], c[i]);
  };
}
