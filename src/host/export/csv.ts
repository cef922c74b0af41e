/** A run or a range of it as CSV: one row for each step, and each channel's unit in its heading. */
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import { InputError } from '../../core/errors.ts';
import { didYouMean } from '../../core/suggest.ts';
import { checkStep, Replay } from '../run/replay.ts';
import type { Progress } from '../run/progress.ts';
import { scan } from '../run/samples.ts';
import { isStateKey } from '../run/state-columns.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { shortestSingle } from './decimal.ts';

/** What is left out is all of it. The range includes both ends. */
export interface CsvSelection {
  readonly from?: number;
  readonly to?: number;
  readonly keys?: readonly string[];
}

const ROWS_AT_ONCE = 1000;

export async function exportCsv(
  run: SavedRun,
  file: string,
  { from = 0, to = run.lastStep(), keys = run.channels.map((channel) => channel.key) }: CsvSelection,
  { signal, onProgress }: Progress = {},
): Promise<void> {
  checkStep(run, from);
  checkStep(run, to);
  if (to < from) throw new InputError(`The range ends at step ${to}, before it begins at ${from}. Swap the two.`);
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
          lines.push([step, Math.round((step / stepHz) * 1e9) / 1e9, ...cells.map((cell) => cell(row))].join(','));
        }
        yield lines.join('\n') + '\n';
      }
      onProgress?.(firstStep + steps - from, to + 1 - from);
    }
  }
  await pipeline(text, createWriteStream(file), { signal });
}

function headingOf(run: SavedRun, key: string): string {
  const unit = run.channels[run.channelIndex(key) ?? -1]?.unit;
  if (unit !== undefined || isStateKey(key)) return unit ? `${key} [${unit}]` : key;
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
