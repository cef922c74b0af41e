import { Frame } from '../../core/run/batch.ts';
import type { Tape, Turn } from '../../core/kernel/tape.ts';
import { CHUNK_ROWS, type Table } from './table.ts';
import type { Transcript } from './transcript.ts';

/** A run's tape, read one chunk at a time. It ends where its tables ended when it was made or last refreshed. */
export class StoredTape implements Tape {
  readonly #messages: Pager;
  readonly #frames: Pager;
  readonly #endColumn: number;
  readonly #transcript: Transcript;

  /** `frames` is either a table of end times, or the records of the run's own frames. */
  constructor(messages: Table<Float64Array>, frames: Table<Float64Array>, transcript: Transcript) {
    this.#transcript = transcript;
    this.#messages = new Pager(messages);
    this.#frames = new Pager(frames);
    this.#endColumn = frames.shape.width === 1 ? 0 : Frame.endS;
  }

  /** Takes in what a live run has added. */
  refresh(): void {
    this.#messages.refresh();
    this.#frames.refresh();
  }

  message(index: number, row: Float64Array): boolean {
    const columns = this.#messages.chunkOf(index);
    if (!columns) return false;
    for (let column = 0; column < columns.length; column++) row[column] = columns[column][index % CHUNK_ROWS];
    return true;
  }

  turn(index: number): Turn | undefined {
    return this.#transcript.turn(index);
  }

  frameEndS(index: number): number | undefined {
    return this.#frames.chunkOf(index)?.[this.#endColumn][index % CHUNK_ROWS];
  }
}

class Pager {
  readonly #table: Table<Float64Array>;
  #length: number;
  #first = 0;
  #end = 0;
  #columns: Float64Array[] = [];

  constructor(table: Table<Float64Array>) {
    this.#table = table;
    this.#length = table.length();
  }

  refresh(): void {
    this.#length = this.#table.length();
  }

  chunkOf(row: number): Float64Array[] | null {
    if (row >= this.#length) return null;
    if (row < this.#first || row >= this.#end) {
      this.#first = row - (row % CHUNK_ROWS);
      this.#columns = this.#table.columns(this.#first, CHUNK_ROWS);
      this.#end = this.#first + this.#columns[0].length;
    }
    return this.#columns;
  }
}
