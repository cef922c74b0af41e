/** Picks a sweep's rows by an expression, such as `link.delayMs >= 40 && delivery == timed && failed > 0`. */
import { InputError } from '../errors.ts';
import { compileExpression } from '../kernel/expression.ts';
import { didYouMean } from '../suggest.ts';
import type { Axis, Varied } from './sweep-plan.ts';

interface Row {
  readonly varied: Varied;
  readonly failed: number;
  readonly figures: Readonly<Record<string, number | null>> | null;
}

/**
 * It may name the `axes` that the rows have, a word among their values, the `figures` and `failed`. A row that lacks
 * a figure meets no comparison with it.
 */
export function compileFilter(text: string, axes: readonly Axis[], figures: readonly string[]): (row: Row) => boolean {
  const { names, bind } = compileExpression(text);
  const words = axes.flatMap(({ values }) => values.filter((value) => typeof value === 'string'));
  // A word stands for a number that no setting has, so that == can tell it from the others.
  const numberOf = (value: unknown): number =>
    typeof value === 'string' ? -1e30 * (1 + words.indexOf(value)) : typeof value === 'object' ? NaN : Number(value);
  const readers = new Map<string, (row: Row) => number>();
  for (const word of words) readers.set(word, () => numberOf(word));
  for (const key of figures) readers.set(key, (row) => row.figures?.[key] ?? NaN);
  for (const { key } of axes) readers.set(key, (row) => numberOf(row.varied[key]));
  readers.set('failed', (row) => row.failed);

  const unknown = names.find((name) => !readers.has(name));
  if (unknown === 'seed') throw new InputError('Only a row for each run of several seeds has a seed to filter by.');
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, [...readers.keys()]);
    throw new InputError(`"${unknown}" is not a varied key, one of its values, a figure or "failed". ${hint}`);
  }
  const evaluate = bind((name) => names.indexOf(name));
  return (row) => Boolean(evaluate(names.map((name) => readers.get(name)!(row))));
}
