/** Latitudes and longitudes as receivers write them, in a log or in a route. */
import { wordsOf } from './cells.ts';
import type { Layout } from './csv-layout.ts';

export const LATITUDE_WORD = /(^| )(lat|latitude)( |$)/;
export const LONGITUDE_WORD = /(^| )(lon|lng|long|longitude)( |$)/;

/** The columns that say whether there was a fix, and what they say where there was none: NMEA's way, and ROS's. */
const NO_FIX = [
  [/^((gps|gnss) )?fix( (type|quality))?$/, /^(0|no|none|false|no fix)$/i],
  [/(^| )status status$/, /^-[12]$/],
];
export const NEVER_A_FIX =
  'No row has a fix: each position is empty or 0, 0, or a column such as "fix" says that there was none.';

const HEMISPHERE_HEADING = /^(n ?s|e ?w)\b|\bhemi|^(lat|lon)\w* (dir|ref|sign)/;
/** These hold the same letters. */
const COURSE_HEADING = /\b(dir|direction|heading|course|bearing|compass|wind)\b/;
const MAX_HEMISPHERES = 8;

/** The number of a cell such as `33.9° S`. */
export function withoutHemisphere(cell: string): string {
  return cell.replace(/\s*°?\s*[nsew]?$/i, '');
}

/** Gives a row's degrees their sign, or NaN if the row says that there was no fix. */
export type Signer = (degrees: number, cells: readonly string[]) => number;

/**
 * For each column of degrees. South and west may be a letter in the cell or in a column of its own, or end the heading,
 * as in `Longitude (°W)`.
 */
export function signersOf({ headings, sample }: Pick<Layout, 'headings' | 'sample'>): (Signer | undefined)[] {
  const words = headings.map((heading) => wordsOf(heading).join(' '));
  const fixes = NO_FIX.map(([heading, none]) => ({ at: words.findIndex((each) => heading.test(each)), none }));
  const hemispheres = [...words.keys()].filter((at) => HEMISPHERE_HEADING.test(words[at])).slice(0, MAX_HEMISPHERES);
  const axes = words.map((each) => (LATITUDE_WORD.test(each) ? 'ns' : LONGITUDE_WORD.test(each) ? 'ew' : undefined));
  // In a vehicle's log, a lone `lat` or `long` is as likely to be lateral or longitudinal.
  const isPlace = (each: string): boolean => /itude\b/.test(each) || !/\b(g|acc\w*|err\w*|vel\w*|m|mps)\b/.test(each);
  return axes.map((axis, column) => {
    if (!axis || !isPlace(words[column])) return undefined;
    const [letter, negative] = axis === 'ns' ? [/^([ns]|north|south)$/i, /^s/i] : [/^([ew]|east|west)$/i, /^w/i];
    // A receiver may have no fix, and so no letters, in all of the first rows.
    const letters = [...(COURSE_HEADING.test(words[column + 1]) ? [] : [column + 1]), ...hemispheres].filter((at) =>
      sample.every((cells) => !cells[at] || letter.test(cells[at])),
    );
    // One that names both, as `Latitude (N/S)` does, says nothing.
    const named = words[column].split(' ').filter((word) => letter.test(word));
    const headed = named.length === 1 && words[column].endsWith(named[0]) ? named[0] : '';
    return (degrees, cells) => {
      if (fixes.some(({ at, none }) => none.test(cells[at] ?? ''))) return NaN;
      const said = [cells[column]?.slice(-1), ...letters.map((at) => cells[at])].find((cell) => letter.test(cell));
      return negative.test(said ?? headed) ? -Math.abs(degrees) : degrees;
    };
  });
}
