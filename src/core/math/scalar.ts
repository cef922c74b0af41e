/** One degree in radians. */
export const DEGREE = Math.PI / 180;

/** One revolution a minute in radians a second. */
export const RPM = Math.PI / 30;

export const GRAVITY_MPS2 = 9.81;

/**
 * The first value of a field that will hold fractions, in a class that the step uses. V8 lays a field out as an integer
 * if it starts as 0. The first fraction then replaces the class's layout, and from there on V8 checks the layout of
 * every such object at every use. Negative zero is not an integer to it.
 */
export const ZERO: number = -0;

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

export function square(value: number): number {
  return value * value;
}

/** The length of (x, y). `Math.hypot` is not the same on every engine. */
export function hypot(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** Rises from 0 at `low` to 1 at `high`, level at both ends. */
export function smoothstep(low: number, high: number, value: number): number {
  const t = clamp((value - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}
