/** The colour and dashes that stand for a run. */
import type { RunInfo } from '../../protocol/library.ts';

export interface LineStyle {
  /** A CSS colour. On a canvas, pass it through `resolveColor`. */
  readonly color: string;
  /** Lengths of dashes and gaps, in pixels. Empty is solid. */
  readonly dash: readonly number[];
}

type Styled = Pick<RunInfo, 'colour' | 'number'>;

export const COLOURS = Array.from({ length: 8 }, (_, slot) => `var(--series-${slot})`);

export const DASHES = [
  [7, 3],
  [2, 2],
  [9, 3, 2, 3],
  [4, 4],
  [13, 3],
  [1, 4],
  [7, 2, 2, 2, 2, 2],
];

/** A run keeps these wherever it can. */
export function ownStyle({ colour, number }: Styled): LineStyle {
  return { color: `var(--series-${colour})`, dash: DASHES[number % DASHES.length] };
}

/**
 * Styles for runs that are drawn together. The first, which the others are read against, is solid. So that no two differ
 * by colour alone, one whose dashes are taken borrows spare ones. With none to spare, it takes any that its colour lacks.
 * One whose colour is taken borrows a spare colour too.
 */
export function stylesTogether(runs: readonly Styled[]): LineStyle[] {
  const wanted = runs.map((run, index) => (index === 0 ? { ...ownStyle(run), dash: [] } : ownStyle(run)));
  const styles: LineStyle[] = [];
  for (const { color: ownColor, dash: own } of wanted) {
    const isFree = (color: string, among: LineStyle[]): boolean => among.every((style) => style.color !== color);
    const spareColor = COLOURS.find((spare) => isFree(spare, [...wanted, ...styles]));
    const color = isFree(ownColor, styles) ? ownColor : (spareColor ?? ownColor);
    const isUnused = (dash: LineStyle['dash'], among: LineStyle[]): boolean =>
      among.every((style) => style.dash !== dash);
    const sameColour = styles.filter((style) => style.color === color);
    const dash = isUnused(own, styles)
      ? own
      : (DASHES.find((spare) => isUnused(spare, [...wanted, ...styles])) ??
        [own, ...DASHES].find((other) => isUnused(other, sameColour)));
    styles.push({ color, dash: dash ?? own });
  }
  return styles;
}
