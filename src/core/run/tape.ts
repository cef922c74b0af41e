import { MESSAGE_WIDTH } from '../link/message.ts';
import { Ring } from '../kernel/ring.ts';
import type { Tape } from './setup.ts';

/** A tape held in memory: a whole log, or the part of a live run that the simulation has yet to read. */
export class MemoryTape implements Tape {
  private readonly messages = new Ring(MESSAGE_WIDTH);
  private readonly frameEnds = new Ring(1);

  constructor(messageRows: Float64Array = new Float64Array()) {
    for (let at = 0; at < messageRows.length; at += MESSAGE_WIDTH) {
      this.pushMessage(messageRows.subarray(at, at + MESSAGE_WIDTH));
    }
  }

  pushMessage(row: Float64Array): void {
    const at = this.messages.push();
    this.messages.cells.set(row, at);
  }

  pushFrame(endS: number): void {
    const at = this.frameEnds.push();
    this.frameEnds.cells[at] = endS;
  }

  /** Frees the messages and frames below these counts, which a live run has read and will not read again. */
  forget(messages: number, frames: number): void {
    this.messages.first = Math.min(messages, this.messages.end);
    this.frameEnds.first = Math.min(frames, this.frameEnds.end);
  }

  message(index: number, row: Float64Array): boolean {
    const { messages } = this;
    if (index >= messages.end) return false;
    const at = messages.at(index);
    for (let column = 0; column < MESSAGE_WIDTH; column++) row[column] = messages.cells[at + column];
    return true;
  }

  frameEndS(index: number): number | undefined {
    const { frameEnds } = this;
    return index < frameEnds.end ? frameEnds.cells[frameEnds.at(index)] : undefined;
  }
}
