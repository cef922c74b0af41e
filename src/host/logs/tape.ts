/** A log's commands, between reading the log and running it. They are packed, and a long log's lie on disk. */
import type { Tape } from '../../core/kernel/tape.ts';
import { MESSAGE_WIDTH } from '../../core/link/message.ts';
import { Block, pack } from '../store/packing.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { Spool, unspool, type Spooled } from './spool.ts';

/** Plain data, so a study's workers can all read the one copy. */
export interface LogTape {
  readonly count: number;
  /** Each but the last has CHUNK_ROWS. */
  readonly blocks: readonly Spooled[];
}

/** Takes rows of MESSAGE_WIDTH. Each piece but the last has a multiple of CHUNK_ROWS. */
export function tapeOf(pieces: Iterable<Float64Array>): LogTape {
  const [spool, blocks] = [new Spool(), [] as Spooled[]];
  let count = 0;
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += CHUNK_ROWS * MESSAGE_WIDTH) {
      blocks.push(spool.put(pack(columnsOf(piece.subarray(at, at + CHUNK_ROWS * MESSAGE_WIDTH)))));
    }
    count += piece.length / MESSAGE_WIDTH;
  }
  return { count, blocks };
}

/** Its rows, a block at a time. */
export function* piecesOf(tape: LogTape): Generator<Float64Array> {
  for (const index of tape.blocks.keys()) yield rowsOf(tape, index);
}

/** Whether one that came from a file has every block, whole. */
export function isSound({ count, blocks }: LogTape): boolean {
  try {
    const isWhole = (block: Spooled): boolean => new Block(unspool(block)).width === MESSAGE_WIDTH;
    return blocks.length === Math.ceil(count / CHUNK_ROWS) && blocks.every(isWhole);
  } catch {
    return false;
  }
}

export class TapeReader implements Tape {
  readonly #tape: LogTape;
  #open = { index: -1, rows: new Float64Array() as Float64Array };

  constructor(tape: LogTape) {
    this.#tape = tape;
  }

  message(index: number, row: Float64Array): boolean {
    if (index >= this.#tape.count) return false;
    const block = Math.floor(index / CHUNK_ROWS);
    if (block !== this.#open.index) this.#open = { index: block, rows: rowsOf(this.#tape, block) };
    const at = (index % CHUNK_ROWS) * MESSAGE_WIDTH;
    for (let column = 0; column < MESSAGE_WIDTH; column++) row[column] = this.#open.rows[at + column];
    return true;
  }

  frameEndS(): undefined {
    return undefined;
  }
}

function columnsOf(rows: Float64Array): Float64Array[] {
  return Array.from({ length: MESSAGE_WIDTH }, (_, place) => {
    const column = new Float64Array(rows.length / MESSAGE_WIDTH);
    for (let row = 0; row < column.length; row++) column[row] = rows[row * MESSAGE_WIDTH + place];
    return column;
  });
}

function rowsOf({ count, blocks }: LogTape, index: number): Float64Array {
  const block = new Block(unspool(blocks[index]));
  const column = new Float64Array(Math.min(CHUNK_ROWS, count - index * CHUNK_ROWS));
  const rows = new Float64Array(column.length * MESSAGE_WIDTH);
  for (let place = 0; place < MESSAGE_WIDTH; place++) {
    block.unpack(place, 0, column);
    for (let row = 0; row < column.length; row++) rows[row * MESSAGE_WIDTH + place] = column[row];
  }
  return rows;
}
