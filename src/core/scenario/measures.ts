/** The measures that a scenario defines for itself. */
import { z } from 'zod';
import { InputError } from '../errors.ts';
import { compileExpression } from '../kernel/expression.ts';
import { MAX_DURATION_S, quantity } from './fields.ts';
import type { Mistake } from './mistakes.ts';

export const REDUCERS = ['min', 'max', 'absMax', 'mean', 'rms', 'p95', 'integral', 'last'] as const;
export type Reducer = (typeof REDUCERS)[number];

const MAX_MEASURES = 100;

const measure = z.strictObject({
  of: z.string().describe('An expression over signals and timeS, such as abs(vehicle.rollRad).'),
  by: z.enum(REDUCERS).describe('How its values become one figure.'),
  fromS: quantity(0, MAX_DURATION_S, 's', 'Where the window opens. Without it, at the start.').optional(),
  toS: quantity(0, MAX_DURATION_S, 's', 'Where the window closes. Without it, at the end.').optional(),
  where: z.string().optional().describe('A condition. Steps at which it is false are left out.'),
  unit: z.string().max(20).optional().describe("Shown beside the figure. A lone signal's own is used without it."),
});
export type MeasureDefinition = z.output<typeof measure>;
export type MeasureDefinitions = Readonly<Record<string, MeasureDefinition>>;

export const measureSettings = z
  .record(z.string(), measure)
  .default({})
  .describe('Figures of your own, by name. "expect" bounds one as measures.NAME.');

export function* brokenMeasureRules(measures: MeasureDefinitions): Generator<Mistake> {
  if (Object.keys(measures).length > MAX_MEASURES) {
    return yield { path: ['measures'], message: `A scenario has at most ${MAX_MEASURES} measures. Remove some.` };
  }
  for (const [name, definition] of Object.entries(measures)) {
    if (!/^\p{L}[\p{L}\d_-]{0,63}$/u.test(name) || name in Object.prototype) {
      const message = 'Name a measure with up to 64 letters, digits, - and _, beginning with a letter, as in rowError.';
      yield { path: ['measures', name], message };
    }
    if ((definition.fromS ?? 0) > (definition.toS ?? Infinity)) {
      yield { path: ['measures', name, 'toS'], message: 'The window closes before it opens. Swap fromS and toS.' };
    }
    for (const part of ['of', 'where'] as const) {
      try {
        compileExpression(definition[part] ?? 'true');
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        yield { path: ['measures', name, part], message: error.message };
      }
    }
  }
}
