/**
 * A run's long tables of numbers: its channels, commands, frames and tape.
 *
 * A table is cut into chunks of rows, and each chunk into stripes of columns, so that a chart reads little that it
 * does not draw. While a run is being written, the rows after its last whole chunk lie in smaller pieces.
 */
import type { Channel } from '../../core/kernel/channel.ts';
import { MESSAGE_WIDTH } from '../../core/link/message.ts';
import { Command, COMMAND_WIDTH } from '../../core/link/record.ts';
import { Frame, FRAME_WIDTH } from '../../core/run/batch.ts';
import type { Connection } from './connection.ts';
import { Block, type Column } from './packing.ts';
import { checkNotDeleted } from './run-rows.ts';
import { damaged } from './store-error.ts';

export const CHUNK_ROWS = 1200;
export const STRIPE_COLUMNS = 16;

export interface Shape<Values extends Column = Column> {
  readonly name: string;
  readonly width: number;
  readonly Values: new (length: number) => Values;
  /** A column of steps that never falls, by which rows can be found. */
  readonly stepColumn?: number;
  /** For each column, the row before which it is NaN, and need not be stored. */
  readonly firstRows?: readonly number[];
}

/** The tables that have the same columns in every run. */
export const SHAPES = {
  commands: { name: 'commands', width: COMMAND_WIDTH, Values: Float64Array, stepColumn: Command.madeStep },
  frames: { name: 'frames', width: FRAME_WIDTH, Values: Float64Array, stepColumn: Frame.firstStep },
  tapeMessages: { name: 'tapeMessages', width: MESSAGE_WIDTH, Values: Float64Array },
  tapeFrames: { name: 'tapeFrames', width: 1, Values: Float64Array },
} as const satisfies Record<string, Shape>;

export function channelShape(signals: readonly Channel[]): Shape<Float32Array> {
  const firstRows = signals.map(({ firstStep = 0 }) => firstStep);
  return { name: 'channels', width: signals.length, Values: Float32Array, firstRows };
}

export type TableName = 'channels' | keyof typeof SHAPES;
export const TABLE_NAMES = ['channels', ...Object.keys(SHAPES)] as readonly TableName[];

interface ChunkRow {
  firstRow: number;
  rows: number;
  data: Buffer;
}

const OF_STRIPE = 'FROM chunks WHERE run = ? AND name = ? AND stripe = ?';

export class Table<Values extends Column = Column> {
  readonly db: Connection;
  readonly run: number;
  readonly shape: Shape<Values>;

  constructor(db: Connection, run: number, shape: Shape<Values>) {
    this.db = db;
    this.run = run;
    this.shape = shape;
  }

  length(): number {
    const sql = `SELECT first_row + rows ${OF_STRIPE} ORDER BY first_row DESC LIMIT 1`;
    return this.db.value<number>(sql, this.run, this.shape.name, 0) ?? 0;
  }

  /** Up to `count` rows of the given columns, or of all. They are shorter where the table ends. */
  columns(first: number, count: number, indices?: readonly number[]): Values[] {
    const wanted = indices ?? Array.from({ length: this.shape.width }, (_, index) => index);
    return this.db.reading(() => {
      const rows = Math.max(0, Math.min(count, this.length() - first));
      if (rows < count) checkNotDeleted(this.db, this.run);
      const columns = wanted.map(() => new this.shape.Values(rows));
      const stripes = Map.groupBy(wanted.keys(), (place) => Math.floor(wanted[place] / STRIPE_COLUMNS));
      for (const [stripe, places] of stripes) {
        const absent = places.map((place) => Math.max(0, (this.shape.firstRows?.[wanted[place]] ?? 0) - first));
        places.forEach((place, index) => columns[place].fill(NaN, 0, absent[index]));
        this.#readStripe(stripe, first, Math.min(...absent), rows, (block, skip, start, end) => {
          places.forEach((place, index) => {
            if (end <= absent[index]) return;
            block.unpack(wanted[place] % STRIPE_COLUMNS, skip, columns[place].subarray(start, end));
          });
        });
      }
      return columns;
    });
  }

  /** Up to `count` whole rows, one after another. */
  rows(first: number, count: number): Values {
    return interleave(this.columns(first, count), this.shape);
  }

  /** The first row whose step is `step` or later. It is the table's length if there is none. */
  firstRowFrom(step: number): number {
    const { name, stepColumn = 0 } = this.shape;
    const sql = `SELECT first_row FROM chunks WHERE run = ? AND name = ? AND first_step < ?
                 ORDER BY first_step DESC, first_row DESC LIMIT 1`;
    return this.db.reading(() => {
      const first = this.db.value<number>(sql, this.run, name, step);
      if (first === null) return 0;
      const [steps] = this.columns(first, CHUNK_ROWS, [stepColumn]);
      const found = steps.findIndex((value) => value >= step);
      return first + (found < 0 ? steps.length : found);
    });
  }

  /**
   * Visits each block that holds some of `count` rows, other than the first `absent`: how many of its own to skip, and
   * where the rest belong.
   */
  #readStripe(
    stripe: number,
    first: number,
    absent: number,
    count: number,
    visit: (block: Block, skip: number, start: number, end: number) => void,
  ): void {
    if (absent >= count) return;
    const where = [this.run, this.shape.name, stripe];
    let filled = absent;
    const from = this.db.value<number>(
      `SELECT max(first_row) ${OF_STRIPE} AND first_row <= ?`,
      ...where,
      first + filled,
    );
    const sql = `SELECT first_row AS firstRow, rows, data ${OF_STRIPE} AND first_row >= ? AND first_row < ?
                 ORDER BY first_row`;
    for (const { firstRow, rows, data } of this.db.all<ChunkRow>(sql, ...where, from, first + count)) {
      if (Math.max(absent, firstRow - first) !== filled) break;
      const end = Math.min(count, firstRow + rows - first);
      try {
        visit(new Block(data), first + filled - firstRow, filled, end);
      } catch (error) {
        throw damaged(this.db.file, error);
      }
      filled = end;
    }
    if (filled === count) return;
    checkNotDeleted(this.db, this.run);
    throw damaged(this.db.file);
  }
}

/** Columns as rows, one after another. */
export function interleave<Values extends Column>(columns: readonly Column[], shape: Shape<Values>): Values {
  const rows = new shape.Values(shape.width * columns[0].length);
  columns.forEach((column, index) => {
    for (let row = 0; row < column.length; row++) rows[row * shape.width + index] = column[row];
  });
  return rows;
}
