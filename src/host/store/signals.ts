/**
 * A run's own list of signals. It only ever grows, at its end, so a column's place never changes and a row read with
 * an older list is the start of the row read with a newer.
 */
import type { Channel } from '../../core/kernel/channel.ts';
import type { Connection } from './connection.ts';
import { toText } from './serialize.ts';
import { channelShape, Table } from './table.ts';

/** The list at one moment. */
export interface Signals {
  readonly list: readonly Channel[];
  readonly places: ReadonlyMap<string, number>;
  /** Its rows are as wide as `list`, whatever the run gains later. */
  readonly table: Table<Float32Array>;
  readonly textBytes: number | null;
}

/** Gives `known` back if the list is as it was, which costs no more than looking up one row. */
export function readSignals(db: Connection, run: number, known?: Signals): Signals {
  const textBytes = db.value<number>('SELECT octet_length(channels) FROM setups WHERE run = ?', run);
  if (known && (textBytes === known.textBytes || textBytes === null)) return known;
  const list = db.parse<Channel[]>(db.value('SELECT channels FROM setups WHERE run = ?', run) ?? '');
  const places = new Map(list.map(({ key }, place) => [key, place]));
  return { list, places, table: new Table(db, run, channelShape(list)), textBytes };
}

export function saveSignals(db: Connection, run: number, list: readonly Channel[]): void {
  db.run('UPDATE setups SET channels = ? WHERE run = ?', toText(list), run);
}

/** The list as it was before a step. */
export function signalsBefore(list: readonly Channel[], step: number): readonly Channel[] {
  return list.slice(0, list.findLastIndex(({ firstStep = 0 }) => firstStep < step) + 1);
}

/** Those of `signals` that the run lacks, in the order in which they first have a value. `rows` begin at `step`. */
export function newSignals(run: Signals, signals: readonly Channel[], rows: Float32Array, step: number): Channel[] {
  const width = signals.length;
  const found = signals.flatMap(({ firstStep, ...signal }, column): Channel[] => {
    if (run.places.has(signal.key)) return [];
    let row = 0;
    while (row * width < rows.length && Number.isNaN(rows[row * width + column])) row++;
    return [step + row > 0 ? { ...signal, firstStep: step + row } : signal];
  });
  return found.sort((a, b) => (a.firstStep ?? 0) - (b.firstStep ?? 0));
}

/** Rows of `signals` as rows of the run's list, which must have them all. What they lack is NaN. */
export function inRunOrder(run: Signals, signals: readonly Channel[], rows: Float32Array): Float32Array {
  const width = run.list.length;
  if (signals.length === width && signals.every(({ key }, place) => key === run.list[place].key)) return rows;
  const places = signals.map(({ key }) => run.places.get(key)!);
  const ordered = new Float32Array((rows.length / signals.length) * width).fill(NaN);
  for (let from = 0, to = 0; from < rows.length; to += width) {
    for (const place of places) ordered[to + place] = rows[from++];
  }
  return ordered;
}
