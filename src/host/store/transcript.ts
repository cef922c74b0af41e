/** What a run's program answered and printed, turn by turn. With it, the run replays without the program. */
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Turn } from '../../core/kernel/tape.ts';
import type { LogLine } from '../../protocol/program.ts';
import type { Connection } from './connection.ts';
import { fromText, toText } from './serialize.ts';
import { damaged } from './store-error.ts';

/** A piece has at most so many turns, and is closed once it has so many characters. */
export const PIECE_TURNS = 500;
const PIECE_CHARACTERS = 2 ** 18;

export interface Piece {
  readonly first: number;
  readonly firstLine: number;
  readonly turns: readonly Turn[];
}

export class Transcript {
  readonly #db: Connection;
  readonly #run: number;
  #latest: Piece = { first: 0, firstLine: 0, turns: [] };

  constructor(db: Connection, run: number) {
    this.#db = db;
    this.#run = run;
  }

  length(): number {
    const sql = 'SELECT first_turn + turns FROM turns WHERE run = ? ORDER BY first_turn DESC LIMIT 1';
    return this.#db.value<number>(sql, this.#run) ?? 0;
  }

  turn(index: number): Turn | undefined {
    const held = this.#latest.turns[index - this.#latest.first];
    if (held || index >= this.length()) return held;
    this.#latest = this.#piece('first_turn <= ? ORDER BY first_turn DESC', index) ?? this.#latest;
    return this.#latest.turns[index - this.#latest.first];
  }

  /** The turns, a piece at a time. With `only`, pieces that fail that condition in SQL are passed over. */
  *pieces(only = 'true'): Generator<Piece> {
    for (let next = 0, piece; (piece = this.#piece(`first_turn >= ? AND ${only} ORDER BY first_turn`, next));) {
      next = piece.first + piece.turns.length;
      yield piece;
    }
  }

  /** What it printed, from the `skip`th line on. */
  *log(skip = 0): Generator<LogLine> {
    for (const { turns, firstLine } of this.pieces(`first_line + lines > ${Math.trunc(skip)} AND lines > 0`)) {
      let number = firstLine;
      for (const { step, log = [] } of turns) for (const text of log) if (number++ >= skip) yield { step, text };
    }
  }

  /** How long each cycle really took, in no order. The start is left out. */
  costsMs(): Float32Array {
    const rows = this.#db.all<{ took: Buffer }>('SELECT took FROM turns WHERE run = ? ORDER BY first_turn', this.#run);
    const costs = new Float32Array(new Uint8Array(Buffer.concat(rows.map(({ took }) => took))).buffer);
    return costs.subarray(1).filter((ms) => ms >= 0);
  }

  /** Call it inside a transaction. */
  append(turns: readonly Turn[]): void {
    let [first, texts, characters] = [0, [] as string[], 0];
    turns.forEach((turn, index) => {
      characters += texts[texts.push(toText(turn)) - 1].length;
      if (texts.length < PIECE_TURNS && characters < PIECE_CHARACTERS && index + 1 < turns.length) return;
      this.#insert(turns.slice(first, index + 1), `[${texts.join()}]`);
      [first, texts, characters] = [index + 1, [], 0];
    });
  }

  /** Begins this transcript, which is empty, with the first `count` turns of another in the same store. */
  copy(from: Transcript, count: number): void {
    this.#db.run(
      `INSERT INTO turns SELECT ?, first_turn, turns, first_line, lines, took, data FROM turns
       WHERE run = ? AND first_turn + turns <= ?`,
      ...[this.#run, from.#run, count],
    );
    const rest = from.#piece('first_turn = ?', this.length());
    if (rest) this.append(rest.turns.slice(0, count - rest.first));
  }

  #insert(turns: readonly Turn[], text: string): void {
    const sql = 'SELECT first_line + lines FROM turns WHERE run = ? ORDER BY first_turn DESC LIMIT 1';
    this.#db.run(
      'INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[this.#run, this.length(), turns.length, this.#db.value<number>(sql, this.#run) ?? 0],
      turns.reduce((lines, { log }) => lines + (log?.length ?? 0), 0),
      Buffer.from(Float32Array.from(turns, ({ tookMs }) => tookMs ?? NaN).buffer),
      deflateRawSync(text, { level: 1 }),
    );
  }

  #piece(where: string, turn: number): Piece | undefined {
    const sql = `SELECT first_turn AS first, first_line AS firstLine, data FROM turns WHERE run = ? AND ${where} LIMIT 1`;
    const row = this.#db.get<{ first: number; firstLine: number; data: Buffer }>(sql, this.#run, turn);
    try {
      return row && { ...row, turns: fromText<Turn[]>(inflateRawSync(row.data).toString()) };
    } catch (error) {
      throw damaged(this.#db.file, error);
    }
  }
}
