/** A run or a range of it as CSV: one row for each step, and each channel's unit in its heading. */
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import { isDerivedKey } from '../../core/analysis/derived.ts';
import { InputError } from '../../core/errors.ts';
import { didYouMean } from '../../core/suggest.ts';
import type { CsvTable } from '../../protocol/library.ts';
import { checkStep, Replay } from '../run/replay.ts';
import type { Progress } from '../run/progress.ts';
import { scan } from '../run/samples.ts';
import { isStateKey } from '../run/state-columns.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { shortestSingle } from './decimal.ts';
import { exportRecords, toNanosecond } from './records-csv.ts';

/** What is left out is all of it. The range includes both ends. */
export interface CsvSelection {
  readonly table?: CsvTable;
  readonly from?: number;
  readonly to?: number;
  /** In one, `*` stands for any text. */
  readonly keys?: readonly string[];
}

const ROWS_AT_ONCE = 1000;

export async function exportCsv(
  run: SavedRun,
  file: string,
  { from = 0, to = run.lastStep(), keys: patterns, table = 'steps' }: CsvSelection,
  { signal, onProgress }: Progress = {},
): Promise<void> {
  checkStep(run, from);
  checkStep(run, to);
  if (to < from) throw new InputError(`The range ends at step ${to}, before it begins at ${from}. Swap the two.`);
  if (table !== 'steps') {
    if (patterns) throw new InputError(`The table of ${table} has no channels to choose from. Leave them out.`);
    return exportRecords(run, file, { table, from, to }, { signal });
  }
  const keys = matchingKeys(run, patterns ?? ['*']);
  const headings = ['step', 'timeS [s]', ...keys.map((key) => headingOf(run, key))];
  const { stepHz } = run.summary();

  async function* text(): AsyncGenerator<string> {
    yield stringify([headings], { escape_formulas: true });
    for await (const { firstStep, steps, columns } of scan(new Replay(run), keys, from, to)) {
      const cells = columns.map(cellsOf);
      for (let start = 0; start < steps; start += ROWS_AT_ONCE) {
        const lines = [];
        for (let row = start; row < Math.min(steps, start + ROWS_AT_ONCE); row++) {
          const step = firstStep + row;
          lines.push([step, toNanosecond(step / stepHz), ...cells.map((cell) => cell(row))].join(','));
        }
        yield lines.join('\n') + '\n';
      }
      onProgress?.(firstStep + steps - from, to + 1 - from);
    }
  }
  await pipeline(text, createWriteStream(file), { signal });
}

/** In the order of the patterns. A wildcard adds only what has not been named before it. */
function matchingKeys(run: SavedRun, patterns: readonly string[]): string[] {
  const all = run.channels.map(({ key }) => key);
  return patterns.reduce<string[]>((keys, pattern) => {
    if (!pattern.includes('*')) return [...keys, pattern];
    const found = all.filter((key) => matches(key, pattern.split('*')));
    if (found.length > 0) return [...keys, ...found.filter((key) => !keys.includes(key))];
    throw new InputError(`Run #${run.number} has no channel like "${pattern}". ${didYouMean(pattern, all)}`);
  }, []);
}

/** `pieces` are what lies before, between and after the wildcards. */
function matches(key: string, [first, ...pieces]: readonly string[]): boolean {
  const last = pieces.pop()!;
  let at = first.length;
  for (const piece of pieces) {
    at = key.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return key.startsWith(first) && key.endsWith(last) && at <= key.length - last.length;
}

function headingOf(run: SavedRun, key: string): string {
  const unit = run.channels[run.channelIndex(key) ?? -1]?.unit;
  if (unit !== undefined || isStateKey(key)) return unit ? `${key} [${unit}]` : key;
  if (isDerivedKey(key)) return key.slice(1);
  const keys = run.channels.map((channel) => channel.key);
  throw new InputError(`Run #${run.number} has no channel "${key}". ${didYouMean(key, keys)}`);
}

/** NaN is an empty cell. Most channels hold their value for many steps, so the last cell is remembered. */
function cellsOf(column: Float32Array | null): (row: number) => string {
  let [last, cell] = [NaN, ''];
  return (row) => {
    const value = column ? column[row] : NaN;
    if (value !== last) cell = Number.isNaN(value) ? '' : String(shortestSingle(value));
    last = value;
    return cell;
  };
}
