/** What a user should know of a log that was imported: what it lacks, and what was left out. */
import { plural } from '../../core/wording.ts';
import type { ImportedLog } from '../../protocol/logs.ts';
import { isTime } from '../logs/cells.ts';
import { NEVER_A_FIX } from '../logs/csv-degrees.ts';
import type { Store } from '../store/store.ts';
import { LATITUDE, LONGITUDE } from './channels.ts';
import { firstValue, type Columns } from './columns.ts';
import { MAX_OWN_SIGNALS, type Gatherer } from './gather.ts';
import type { Span } from './pose.ts';

const MAX_UNREAD_NOTES = 10;
const STILL_MPS = 0.1;

/** A column of words is passed over in silence, and so is one of times, or one that was put to another use. */
export function unreadCells({ unread, formulas }: Gatherer, table: ImportedLog['table']): string[] {
  const used = new Set(table?.columns.map(({ heading }) => heading));
  const asked = new Set(formulas.flatMap(({ isUnasked, text }) => (isUnasked ? [] : [text])));
  const notes = [...unread].flatMap(([heading, { count, cell, track }]) => {
    const looksNumeric = /^\W?\d/.test(cell) && !isTime(cell);
    if (used.has(heading) || !(track.hasValue || looksNumeric || asked.has(heading))) return [];
    const what = track.hasValue ? `Left out: ${plural(count, 'cell')}.` : 'The column is left out.';
    return `"${cell.slice(0, 40)}" in the column "${heading}" is not a number. ${what} Write bare numbers, with the unit in the heading.`;
  });
  const more = notes.length - MAX_UNREAD_NOTES;
  return more > 0
    ? [...notes.slice(0, MAX_UNREAD_NOTES), `Cells are left out of ${plural(more, 'more column')}.`]
    : notes;
}

export function notesOn(
  store: Store,
  runId: string,
  columns: Columns,
  { headings, formulas }: Gatherer,
  { startNs, endNs }: Span,
): string[] {
  const run = store.run(runId);
  const { maxSpeedMps, distanceM } = run.outline().summary.vehicle;
  const gaps = run.eventLog.count({ kinds: ['gap'] });
  const isUnmapped = [...columns.keys()].every((key) => key.startsWith('log.'));
  const [latitude, longitude] = [LATITUDE, LONGITUDE].map((key) => firstValue(columns.get(key), startNs, endNs));
  return [
    !columns.has('vehicle.xM') &&
      !Number.isNaN(latitude + longitude) &&
      `The first fix, at latitude ${latitude} and longitude ${longitude}, is nowhere on the earth. Map ${LATITUDE} and ${LONGITUDE} to decimal degrees, and check that they are not swapped.`,
    formulas.some(({ channel }) => channel.key === LATITUDE) && !columns.has(LATITUDE) && NEVER_A_FIX,
    isUnmapped &&
      "No column is one of Furrow's channels, so each is a signal named log.…. Map them, as in vehicle.speedMps=vx [km/h].",
    !isUnmapped &&
      Number.isNaN(distanceM) &&
      'The log has neither a speed nor a position, so it does not show how the vehicle moved.',
    maxSpeedMps < STILL_MPS && 'The vehicle never moves in this log.',
    gaps > 0 &&
      `The reports have ${gaps === 1 ? 'a gap' : 'gaps'}. Each is an event, and the signals have no value there.`,
    [...columns.keys()].filter((key) => key.startsWith('log.')).length >= MAX_OWN_SIGNALS - 1 &&
      headings.length > MAX_OWN_SIGNALS + 1 &&
      `Only the first ${MAX_OWN_SIGNALS} other columns become signals. Map any of the rest by name.`,
  ].filter((note) => note !== false);
}
