import { z } from 'zod';
import { MAX_JSON_RUN } from '../jsonc.ts';

export const MAX_DURATION_S = 24 * 3600;
export const MAX_LIST_LENGTH = MAX_JSON_RUN;

export function quantity(min: number, max: number, unit: string, description: string): z.ZodNumber {
  return z.number().min(min).max(max).meta({ description, unit });
}

export function count(min: number, max: number, description: string): z.ZodNumber {
  return z.int().min(min).max(max).describe(description);
}

export function probability(description: string): z.ZodNumber {
  return z.number().min(0).max(1).meta({ description, advice: 'It is a probability, so 5% is 0.05.' });
}

const interval = z.strictObject({
  atS: quantity(0, 100 * MAX_DURATION_S, 's', 'When it begins, on the modelled wall clock.'),
  ms: quantity(0, 3_600_000, 'ms', 'How long it lasts.'),
});

/** A stretch of wall time in which something is stalled or down. */
export type Interval = z.output<typeof interval>;

export function intervals(description: string): z.ZodDefault<z.ZodArray<typeof interval>> {
  return z.array(interval).max(MAX_LIST_LENGTH).default([]).describe(description);
}
