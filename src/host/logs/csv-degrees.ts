/** Latitudes and longitudes as receivers write them, in a log or in a route. */
import { wordsOf } from './cells.ts';
import type { Layout } from './csv-layout.ts';

export const LATITUDE_WORD = /(^| )(lat|latitude)( |$)/;
export const LONGITUDE_WORD = /(^| )(lon|lng|long|longitude)( |$)/;

/** In NMEA and in most receivers' own logs, 0 is no fix. */
const FIX_HEADING = /^((gps|gnss) )?fix( (type|quality))?$/;
const HEMISPHERE_HEADING = /^(n ?s|e ?w)\b|\bhemi|^(lat|lon)\w* (dir|ref|sign)/;
const MAX_HEMISPHERES = 8;

/** Gives a row's degrees their sign, or NaN if the row says that there was no fix. */
export type Signer = (degrees: number, cells: readonly string[]) => number;

/**
 * For each column of degrees. South and west may be a letter in a column of its own, as in `93.6,W`, or end the heading, as
 * in `Longitude (°W)`.
 */
export function signersOf({ headings, sample }: Pick<Layout, 'headings' | 'sample'>): (Signer | undefined)[] {
  const words = headings.map((heading) => wordsOf(heading).join(' '));
  const fix = words.findIndex((each) => FIX_HEADING.test(each));
  const hemispheres = [...words.keys()].filter((at) => HEMISPHERE_HEADING.test(words[at])).slice(0, MAX_HEMISPHERES);
  const axes = words.map((each) => (LATITUDE_WORD.test(each) ? 'ns' : LONGITUDE_WORD.test(each) ? 'ew' : undefined));
  // In a vehicle's log, a lone `lat` or `long` is as likely to be lateral or longitudinal.
  const isPlace = (each: string): boolean => /itude\b/.test(each) || !/\b(g|acc\w*|err\w*|vel\w*|m|mps)\b/.test(each);
  return axes.map((axis, column) => {
    if (!axis || !isPlace(words[column])) return undefined;
    const [letter, negative] = axis === 'ns' ? [/^([ns]|north|south)$/i, /^s/i] : [/^([ew]|east|west)$/i, /^w/i];
    // A receiver may have no fix, and so no letters, in all of the first rows.
    const letters = [column + 1, ...hemispheres].filter((at) =>
      sample.every((cells) => !cells[at] || letter.test(cells[at])),
    );
    const [last] = words[column].split(' ').slice(-1);
    const headed = letter.test(last) ? last : '';
    return (degrees, cells) => {
      if (/^(0|no|none|false|no fix)$/i.test(cells[fix] ?? '')) return NaN;
      return negative.test(letters.map((at) => cells[at]).find((cell) => letter.test(cell)) ?? headed)
        ? -Math.abs(degrees)
        : degrees;
    };
  });
}
