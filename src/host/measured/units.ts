/** Mapped columns whose values would make as much sense in another unit. */
import type { Problem } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { DOUBTS, unitQuestion } from '../logs/csv-commands.ts';
import { AmbiguousLog } from '../logs/log.ts';
import type { Gatherer } from './gather.ts';
import { formulaOf } from './mapping.ts';

const SUBJECTS = [
  [/^dbw\.steering(Cmd)?Deg$/, DOUBTS.steering],
  [/^dbw\.(throttle|brake)(Cmd|Input)?Percent$/, DOUBTS.throttle],
] as const;

/**
 * A CSV file's column takes the unit that the options give, or else is asked about, as a command's column is. A bag has
 * no such options, so its field gets a warning.
 */
export function settleUnits(gathered: Gatherer, file: string, options: LogOptions): Problem[] {
  const { formulas, headings, named } = gathered;
  const warnings: Problem[] = [];
  formulas.forEach(({ channel: { key, unit }, text, expression, lacksUnit }, index) => {
    const doubt = lacksUnit ? SUBJECTS.find(([keys]) => keys.test(key))?.[1] : undefined;
    if (!doubt) return;
    const largest = named.get(expression.names[0])?.track.largest ?? 0;
    const answer = headings.length > 0 ? options[doubt.option] : undefined;
    // One answer serves both pedals, of which only one may have been in doubt.
    if (answer === 'fraction' && largest > doubt.largest) return;
    if (answer) return void (formulas[index] = formulaOf(key, `${text} [${answer}]`, headings));
    const question = unitQuestion(doubt, text, largest);
    if (!question) return;
    if (headings.length > 0) throw new AmbiguousLog(file, question);
    const message = `It never passes ${doubt.largest}, and is read as ${unit}. If that is wrong, map "${text} [${doubt.choices[1]}]".`;
    warnings.push({ file, key, message });
  });
  return warnings;
}
