/** How far a run may stray from its baseline and still pass. */
import { z } from 'zod';
import type { Channel } from '../kernel/channel.ts';

export const MAX_TIME_TOLERANCE_S = 60;

const tolerance = z.strictObject({
  /** In the channel's unit. */
  absolute: z.number().min(0).optional(),
  /** A share of the baseline's value. The wider of this and `absolute` applies. */
  relative: z.number().min(0).optional(),
  /** How much earlier or later a value may come. */
  timeS: z.number().min(0).max(MAX_TIME_TOLERANCE_S).optional(),
  /** Leaves the channel out of the verdict. */
  ignore: z.boolean().optional(),
});

/** Tolerances by channel key, by prefix such as `vehicle.*`, or `*` for all. The longest match sets each field. */
export const tolerancesSchema = z.record(z.string().min(1).max(200), tolerance);

export type Tolerances = z.output<typeof tolerancesSchema>;
export type Tolerance = Required<z.output<typeof tolerance>>;

export function matches(pattern: string, key: string): boolean {
  return pattern.endsWith('*') ? key.startsWith(pattern.slice(0, -1)) : pattern === key;
}

/**
 * The tolerance in force for a channel. A discrete state takes only the time of a wildcard: an allowance of 1 that
 * was meant for metres must not hide a timeout.
 */
export function toleranceFor(tolerances: Tolerances, { key, aggregate }: Channel): Tolerance {
  const found: Tolerance = { absolute: 0, relative: 0, timeS: 0, ignore: false };
  const rank = (pattern: string): number => (pattern === key ? Infinity : pattern.length);
  const patterns = Object.keys(tolerances).filter((pattern) => matches(pattern, key));
  for (const pattern of patterns.sort((a, b) => rank(a) - rank(b))) {
    const { absolute, relative, timeS, ignore } = tolerances[pattern];
    found.timeS = timeS ?? found.timeS;
    found.ignore = ignore ?? found.ignore;
    if (aggregate === 'state' && pattern !== key) continue;
    found.absolute = absolute ?? found.absolute;
    found.relative = relative ?? found.relative;
  }
  return found;
}

/** `tolerances` with some fields of one entry replaced. An undefined field is removed, and so is an empty entry. */
export function withTolerance(tolerances: Tolerances, pattern: string, change: Tolerances[string]): Tolerances {
  const fields = Object.entries({ ...tolerances[pattern], ...change }).filter(([, value]) => value !== undefined);
  const others = Object.entries(tolerances).filter(([other]) => other !== pattern);
  return Object.fromEntries(fields.length === 0 ? others : [...others, [pattern, Object.fromEntries(fields)]]);
}
