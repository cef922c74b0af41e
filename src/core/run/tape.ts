import type { Tape, Turn } from '../kernel/tape.ts';
import { MESSAGE_WIDTH } from '../link/message.ts';
import { Rows } from './rows.ts';

/** A tape held in memory: a whole log, or the part of a live run that the simulation has yet to read. */
export class MemoryTape implements Tape {
  private readonly messages: Rows;
  private readonly frameEnds = new Rows();
  private readonly forgotten = { messages: 0, frames: 0, turns: 0 };
  private readonly turns: Turn[] = [];

  constructor(messageRows?: Float64Array) {
    this.messages = new Rows(messageRows);
  }

  pushMessage(row: Float64Array): void {
    const at = this.messages.extend(MESSAGE_WIDTH);
    this.messages.cells.set(row, at);
  }

  pushFrame(endS: number): void {
    const at = this.frameEnds.extend(1);
    this.frameEnds.cells[at] = endS;
  }

  pushTurn(turn: Turn): void {
    this.turns.push(turn);
  }

  /** Frees the messages, frames and turns below these counts, which a live run has read and will not read again. */
  forget(messages: number, frames: number, turns: number): void {
    const { forgotten, frameEnds } = this;
    forgotten.turns += this.turns.splice(0, turns - forgotten.turns).length;
    forgotten.messages += this.messages.take((messages - forgotten.messages) * MESSAGE_WIDTH).length / MESSAGE_WIDTH;
    // Lockstep makes frames that are on no tape.
    forgotten.frames += frameEnds.take(Math.min(frames - forgotten.frames, frameEnds.used)).length;
  }

  message(index: number, row: Float64Array): boolean {
    const { cells, used } = this.messages;
    const at = (index - this.forgotten.messages) * MESSAGE_WIDTH;
    if (at >= used) return false;
    for (let column = 0; column < MESSAGE_WIDTH; column++) row[column] = cells[at + column];
    return true;
  }

  turn(index: number): Turn | undefined {
    return this.turns[index - this.forgotten.turns];
  }

  frameEndS(index: number): number | undefined {
    const at = index - this.forgotten.frames;
    return at < this.frameEnds.used ? this.frameEnds.cells[at] : undefined;
  }
}
