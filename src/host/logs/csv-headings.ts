/** A table's headings, with the units that a row below them, or the cells themselves, give. */
import { isNumber, withoutPercent, wordsOf } from './cells.ts';
import { LIMITS } from './limits.ts';
import { endingOf, splitUnit } from './units.ts';

/** PlotJuggler does not quote the comma in `covariance[4,4]`, which would shift every later heading. */
export function asHeadings(cells: readonly string[]): string[] {
  const headings: string[] = [];
  for (const cell of cells) {
    const isRest = /^\d+\]$/.test(cell) && /\[\d+$/.test(headings.at(-1) ?? '');
    headings.push((isRest ? `${headings.pop()},${cell}` : cell).slice(0, LIMITS.nameCharacters));
  }
  return headings;
}

/** One of these shows a row to be of units. */
const UNIT_CELL =
  /^[[(]?(s|sec|seconds|[mnuμ]s|min|h|days|deg|degrees|m?rad|radians|°|\w{1,2}\/(s|h|min)|[km]ph|kmh|mps|kn|knots|%|percent|bar|psi|kpa|nm)[\])]?$/i;

export function isUnitCell(cell: string): boolean {
  return UNIT_CELL.test(cell);
}

/** What a row of units says of a column that has none, or of the form of its times. */
const NO_UNIT =
  /^[[(]?(\P{L}*|n\/?a|none|null|nan|unitless|dimensionless|bool(ean)?|enum|flag|state|u?int\d*|integer|float\d*|double|str(ing)?|text|hex|id|utc|[dhmsyft]+([-:./ ]+[dhmsyfti]+){2,})[\])]?$/iu;

/** As if it had been written in the heading, as in `speed [km/h]`. One that is not known must not pass for none. */
export function withUnit(heading: string, cell: string): string {
  if (!isUnitCell(cell) && NO_UNIT.test(cell)) return heading;
  const unit = cell.replace(/^[[(]|[\])]$/g, '');
  return heading.endsWith(`[${unit}]`) || heading.endsWith(`(${unit})`) ? heading : `${heading} [${unit}]`;
}

export function namesPercent(heading: string): boolean {
  return (endingOf(heading, ['%']).unit ?? 'fraction') !== 'fraction';
}

/** A column of cells like `40%` is in percent. One whose heading names another unit keeps it, and has no numbers. */
export function withPercentages(headings: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const isPercentage = (cell: string): boolean => cell.endsWith('%') && isNumber(withoutPercent(cell));
  const columns = new Set(rows.flatMap((cells) => [...cells.keys()].filter((column) => isPercentage(cells[column]))));
  const lacksUnit = (heading: string): boolean => !splitUnit(heading)[1] && !endingOf(heading, ['%']).unit;
  return headings.map((heading, at) => (columns.has(at) && heading && lacksUnit(heading) ? `${heading} [%]` : heading));
}

/** The second `Temp (C)` becomes `Temp 2 (C)`. */
export function toldApart(headings: readonly string[]): string[] {
  const [taken, counts] = [new Set(headings), new Map<string, number>()];
  return headings.map((heading) => {
    let [count, name] = [(counts.get(heading) ?? 0) + 1, heading];
    while (count > 1 && heading !== '' && taken.has((name = heading.replace(/\s*[[(][^[(]*$|$/, ` ${count}$&`))))
      count++;
    counts.set(heading, count);
    taken.add(name);
    return name;
  });
}

/**
 * Files that were joined together repeat their headings, and their row of units. What this returns is given a row, and
 * whether that is known to be of headings. It gives undefined for one that is neither, or else the first column in which it
 * differs, which is -1 if there is none.
 */
export function repeatsOf(
  headings: readonly string[],
): (cells: readonly string[], isHeaded: boolean) => number | undefined {
  const plain = (text: string): string => wordsOf(text).join(' ');
  // As it stands, as it was before a unit was added to it, and that unit.
  const spellings = headings.map((each) => [each, ...(/^(.*) \[([^[]*)\]$/.exec(each)?.slice(1) ?? [])].map(plain));
  const [known, names] = [new Set(spellings.flat()), new Set(spellings.flatMap((each) => each.slice(0, 2)))];
  return (cells, isHeaded) => {
    const row = asHeadings(cells).map(plain);
    const filled = row.filter(Boolean);
    if (!isHeaded && 2 * filled.filter((cell) => known.has(cell)).length < Math.max(1, filled.length)) return undefined;
    const isUnits = !isHeaded && !filled.some((cell) => names.has(cell));
    const counts = (cell: string): boolean => cell !== '' && !(isUnits && NO_UNIT.test(cell));
    return row.findIndex((cell, column) => counts(cell) && !spellings[column]?.includes(cell));
  };
}
