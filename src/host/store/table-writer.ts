import { pack, type Column } from './packing.ts';
import { CHUNK_ROWS, STRIPE_COLUMNS, type Table } from './table.ts';

/**
 * Appends to a table, inside the caller's transaction. It keeps the last, unfinished chunk in memory: `flush` saves
 * its new rows as one more piece, and the pieces give way to the whole chunk once it is full.
 */
export class TableWriter {
  /** Called with the columns of each chunk as it is sealed. Only the last may be short. */
  onChunk: ((columns: readonly Column[]) => void) | null = null;

  table: Table;
  /** The present chunk, column after column. */
  #cells: Column;
  #firstRow: number;
  #rows: number;
  #savedRows = 0;
  #pieces = 0;

  /** Goes on after the first `keep` rows. Any others are deleted. */
  constructor(table: Table, keep: number) {
    this.table = table;
    this.#rows = keep % CHUNK_ROWS;
    this.#firstRow = keep - this.#rows;
    this.#cells = new table.shape.Values(table.shape.width * CHUNK_ROWS);
    table.columns(this.#firstRow, this.#rows).forEach((column, index) => this.#cells.set(column, index * CHUNK_ROWS));
    if (table.length() > this.#firstRow) this.#deletePieces();
    this.flush();
  }

  get length(): number {
    return this.#firstRow + this.#rows;
  }

  /** Goes on with the same table in a wider shape. The new columns are NaN so far. */
  widen(table: Table): void {
    const cells = new table.shape.Values(table.shape.width * CHUNK_ROWS).fill(NaN, this.#cells.length);
    cells.set(this.#cells);
    [this.table, this.#cells] = [table, cells];
  }

  /** Takes whole rows, one after another. */
  append(values: Column): void {
    const { width } = this.table.shape;
    const total = values.length / width;
    for (let done = 0; done < total;) {
      const count = Math.min(total - done, CHUNK_ROWS - this.#rows);
      const rows = values.subarray(done * width, (done + count) * width);
      this.extend(count, (cells, firstRow) => transpose(rows, width, cells, firstRow));
      done += count;
    }
  }

  /** Adds `count` rows, which must fit in the present chunk, by having `fill` write them into its cells. */
  extend(count: number, fill: (cells: Column, firstRow: number) => void): void {
    fill(this.#cells, this.#rows);
    this.#rows += count;
    if (this.#rows < CHUNK_ROWS) return;
    this.seal();
    this.#firstRow += CHUNK_ROWS;
    this.#rows = this.#savedRows = this.#pieces = 0;
  }

  flush(): void {
    if (this.#savedRows < this.#rows) this.#save(this.#savedRows);
  }

  /** Saves the present chunk as one piece. If it is short, nothing may be appended afterwards. */
  seal(): void {
    if (this.#rows === 0) return;
    if (this.#pieces !== 1 || this.#savedRows < this.#rows) {
      if (this.#pieces > 0) this.#deletePieces();
      this.#save(0);
    }
    this.onChunk?.(this.#columnsFrom(0));
  }

  #columnsFrom(row: number): Column[] {
    return Array.from({ length: this.table.shape.width }, (_, index) =>
      this.#cells.subarray(index * CHUNK_ROWS + row, index * CHUNK_ROWS + this.#rows),
    );
  }

  #save(from: number): void {
    const { db, run, shape } = this.table;
    const columns = this.#columnsFrom(from);
    for (let stripe = 0; stripe * STRIPE_COLUMNS < shape.width; stripe++) {
      const firstStep = stripe === 0 && shape.stepColumn !== undefined ? columns[shape.stepColumn][0] : null;
      const data = pack(columns.slice(stripe * STRIPE_COLUMNS, (stripe + 1) * STRIPE_COLUMNS));
      const sql = 'INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?)';
      db.run(sql, run, shape.name, stripe, this.#firstRow + from, this.#rows - from, firstStep, data);
    }
    this.#savedRows = this.#rows;
    this.#pieces++;
  }

  #deletePieces(): void {
    const { db, run, shape } = this.table;
    const sql = 'DELETE FROM chunks WHERE run = ? AND name = ? AND stripe = ? AND first_row >= ?';
    // What a branch copied may have stripes of signals that its parent gained later.
    const last = db.value<number>('SELECT max(stripe) FROM chunks WHERE run = ? AND name = ?', run, shape.name) ?? -1;
    for (let stripe = 0; stripe <= last; stripe++) {
      db.run(sql, run, shape.name, stripe, this.#firstRow);
    }
    this.#pieces = 0;
  }
}

/** Row by row: the batch is not in the cache, and reading it in order is nearly three times as fast. */
function transpose(rows: Column, width: number, cells: Column, firstRow: number): void {
  for (let from = 0, row = firstRow; from < rows.length; row++) {
    for (let column = 0; column < width; column++) cells[column * CHUNK_ROWS + row] = rows[from++];
  }
}
