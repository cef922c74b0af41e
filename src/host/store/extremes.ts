/**
 * The least and greatest of each channel over every 20 steps, and over every 400. A chart of an hour reads these
 * instead of the samples, so it costs what a minute does and still shows a spike of one step.
 *
 * Columns 2c and 2c + 1 of a level hold the least and greatest of channel c. A level may lag behind a run that is
 * being written, or was killed; the finer one then answers for the rest.
 */
import type { Envelope, Series } from '../../protocol/data.ts';
import type { Column } from './packing.ts';
import { CHUNK_ROWS, Table } from './table.ts';
import { TableWriter } from './table-writer.ts';

const FAN = 20;

/** Steps in a row of each level. The first is the channels themselves. */
const LEVEL_STEPS = [1, FAN, FAN * FAN];

export function levelsOf(channels: Table): Table[] {
  const { db, run, shape } = channels;
  return LEVEL_STEPS.map((steps) => {
    if (steps === 1) return channels;
    const firstRows = shape.firstRows?.flatMap((step) => [Math.floor(step / steps), Math.floor(step / steps)]);
    return new Table(db, run, { ...shape, name: `extremes${steps}`, width: 2 * shape.width, firstRows });
  });
}

/** Keeps the levels up with `channels` from now on. They are returned finest first, the order in which to seal them. */
export function followExtremes(channels: TableWriter): TableWriter[] {
  const writers = [channels];
  for (const table of levelsOf(channels.table).slice(1)) {
    const known = Math.min(table.length(), writers[writers.length - 1].length / FAN);
    writers.push(new TableWriter(table, known - (known % CHUNK_ROWS)));
  }
  for (let level = writers.length - 1; level > 0; level--) {
    const [finer, coarser] = writers.slice(level - 1);
    const summarise = (columns: readonly Column[]): void =>
      coarser.extend(Math.floor(columns[0].length / FAN), (cells, firstRow) => {
        for (let index = 0; index < coarser.table.shape.width; index += 2) {
          const lows = columns[level === 1 ? index / 2 : index];
          condense(lows, level === 1 ? lows : columns[index + 1], cells, index * CHUNK_ROWS + firstRow);
        }
      });
    while (coarser.length * FAN + CHUNK_ROWS <= finer.length) {
      summarise(finer.table.columns(coarser.length * FAN, CHUNK_ROWS));
    }
    finer.onChunk = summarise;
  }
  return writers.slice(1);
}

/** Writes the least of every FAN lows from `cells[at]` on, and the greatest of the highs into the next column. */
function condense(lows: Column, highs: Column, cells: Column, at: number): void {
  for (let first = 0; first + FAN <= lows.length; first += FAN, at++) {
    let least = Infinity;
    let greatest = -Infinity;
    for (let row = first; row < first + FAN; row++) {
      if (lows[row] < least) least = lows[row];
      if (highs[row] > greatest) greatest = highs[row];
    }
    cells[at] = least <= greatest ? least : NaN;
    cells[at + CHUNK_ROWS] = least <= greatest ? greatest : NaN;
  }
}

/** The buckets that cover a range of steps, of a size that some level divides. */
export interface Buckets extends Omit<Series, 'envelopes'> {
  readonly count: number;
}

/** Their size follows the range that was asked for, so it is steady as a run grows, and the same for a shorter run. */
export function bucketsOver(from: number, asked: number, wanted: number, lastStep = asked): Buckets {
  const to = Math.min(asked, lastStep);
  const ideal = Math.max(1, Math.ceil(((asked === Number.MAX_SAFE_INTEGER ? to : asked) - from + 1) / wanted));
  const unit = LEVEL_STEPS.findLast((steps) => steps <= ideal) ?? 1;
  const bucketSteps = Math.round(ideal / unit) * unit;
  const firstStep = from - (from % bucketSteps);
  return { firstStep, bucketSteps, count: to < from ? 0 : Math.floor((to - firstStep) / bucketSteps) + 1 };
}

export function emptyEnvelope(count: number): Envelope {
  return { min: new Float32Array(count).fill(NaN), max: new Float32Array(count).fill(NaN) };
}

export function readEnvelopes(channels: Table, indices: readonly number[], buckets: Buckets): Envelope[] {
  const envelopes = indices.map(() => emptyEnvelope(buckets.count));
  const end = buckets.firstStep + buckets.count * buckets.bucketSteps;
  let step = buckets.firstStep;
  for (const [level, table] of [...levelsOf(channels).entries()].reverse()) {
    const rowSteps = LEVEL_STEPS[level];
    if (buckets.bucketSteps % rowSteps !== 0 || step >= end || indices.length === 0) continue;
    const pairs = level === 0 ? indices : indices.flatMap((index) => [2 * index, 2 * index + 1]);
    const columns = table.columns(step / rowSteps, (end - step) / rowSteps, pairs);
    envelopes.forEach((envelope, place) => {
      const [lows, highs] = level === 0 ? [columns[place], columns[place]] : columns.slice(2 * place);
      widen(envelope, lows, highs, (step - buckets.firstStep) / rowSteps, buckets.bucketSteps / rowSteps);
    });
    step += columns[0].length * rowSteps;
  }
  return envelopes;
}

/** Widens an envelope to hold rows that begin `offset` rows into it. NaN gives way to any number. */
export function widen({ min, max }: Envelope, lows: Column, highs: Column, offset: number, bucketRows: number): void {
  let row = 0;
  for (let bucket = Math.floor(offset / bucketRows); bucket < min.length && row < lows.length; bucket++) {
    let least = Infinity;
    let greatest = -Infinity;
    for (const end = Math.min(lows.length, (bucket + 1) * bucketRows - offset); row < end; row++) {
      if (lows[row] < least) least = lows[row];
      if (highs[row] > greatest) greatest = highs[row];
    }
    if (least > greatest) continue;
    if (!(min[bucket] <= least)) min[bucket] = least;
    if (!(max[bucket] >= greatest)) max[bucket] = greatest;
  }
}
