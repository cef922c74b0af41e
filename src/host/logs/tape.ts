/** Where a log's commands are kept, between reading the log and running it. */
import type { Tape } from '../../core/kernel/tape.ts';
import { MESSAGE_WIDTH } from '../../core/link/message.ts';
import { Block, pack } from '../store/packing.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { LIMITS } from './limits.ts';
import { Spool } from './spool.ts';

export interface Keeping<Kept> {
  readonly maxMessages: number;
  /** Takes `count` rows of MESSAGE_WIDTH. Each piece but the last has CHUNK_ROWS, and is valid until the next. */
  keep(pieces: Iterable<Float64Array>, count: number): Kept;
}

/** For a study, which hands the commands to its workers and writes them in its file. */
export const IN_MEMORY: Keeping<Float64Array> = {
  maxMessages: LIMITS.messages,
  keep(pieces, count) {
    const rows = new Float64Array(count * MESSAGE_WIDTH);
    let at = 0;
    for (const piece of pieces) rows.set(piece, (at += piece.length) - piece.length);
    return rows;
  },
};

/** For one run, whose memory then does not grow with the log. */
export const ON_DISK: Keeping<SpooledTape> = {
  maxMessages: Infinity,
  keep: (pieces, count) => new SpooledTape(pieces, count),
};

export class SpooledTape implements Tape {
  readonly #count: number;
  readonly #blocks: (() => Uint8Array)[] = [];
  #open = { index: -1, rows: new Float64Array() as Float64Array };

  constructor(pieces: Iterable<Float64Array>, count: number) {
    const spool = new Spool();
    this.#count = count;
    for (const rows of pieces) {
      const columns = Array.from({ length: MESSAGE_WIDTH }, (_, place) => {
        const column = new Float64Array(rows.length / MESSAGE_WIDTH);
        for (let row = 0; row < column.length; row++) column[row] = rows[row * MESSAGE_WIDTH + place];
        return column;
      });
      this.#blocks.push(spool.put(pack(columns)));
    }
  }

  message(index: number, row: Float64Array): boolean {
    if (index >= this.#count) return false;
    const block = Math.floor(index / CHUNK_ROWS);
    if (block !== this.#open.index) this.#open = { index: block, rows: this.#rowsOf(block) };
    const at = (index % CHUNK_ROWS) * MESSAGE_WIDTH;
    for (let column = 0; column < MESSAGE_WIDTH; column++) row[column] = this.#open.rows[at + column];
    return true;
  }

  frameEndS(): undefined {
    return undefined;
  }

  *pieces(): Generator<Float64Array> {
    for (const index of this.#blocks.keys()) yield this.#rowsOf(index);
  }

  #rowsOf(index: number): Float64Array {
    const block = new Block(this.#blocks[index]());
    const column = new Float64Array(Math.min(CHUNK_ROWS, this.#count - index * CHUNK_ROWS));
    const rows = new Float64Array(column.length * MESSAGE_WIDTH);
    for (let place = 0; place < MESSAGE_WIDTH; place++) {
      block.unpack(place, 0, column);
      for (let row = 0; row < column.length; row++) rows[row * MESSAGE_WIDTH + place] = column[row];
    }
    return rows;
  }
}
