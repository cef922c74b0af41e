/** A live run's tape: written as commands arrive, saved with each batch, and forgotten once read. */
import { Edge, Message, MESSAGE_WIDTH } from '../../core/link/message.ts';
import type { Simulation } from '../../core/run/simulation.ts';
import { MemoryTape } from '../../core/run/tape.ts';

export class Feed {
  readonly tape = new MemoryTape();
  /** The time of the newest message on the tape. */
  lastS = 0;
  #held: Float64Array[] = [];
  #unsaved: Float64Array[] = [];

  /** Puts a message on the tape, no earlier than the one before it. */
  push(row: Float64Array, timeS: number): void {
    row[Message.madeS] = row[Message.sentS] = this.lastS = Math.max(this.lastS, timeS);
    this.tape.pushMessage(row);
    this.#unsaved.push(row);
  }

  /** Keeps a message while the run's clock stands still. Of more than `room`, only the newest of each topic stays. */
  hold(row: Float64Array, room: number): void {
    if (this.#held.push(row) <= room) return;
    const newest = new Map<number, Float64Array>();
    for (const held of this.#held) {
      const topic = held[Message.streams] || held[Message.edges];
      // A request to clear an override must outlive the command that carried it.
      held[Message.edges] |= (newest.get(topic)?.[Message.edges] ?? 0) & Edge.clearAll;
      newest.delete(topic);
      newest.set(topic, held);
    }
    this.#held = [...newest.values()];
  }

  release(timeS: number): void {
    for (const row of this.#held) this.push(row, timeS);
    this.#held.length = 0;
  }

  /** The rows that the store does not have yet. What `sim` has read is freed. */
  takeUnsaved(sim: Simulation): Float64Array {
    const rows = new Float64Array(this.#unsaved.length * MESSAGE_WIDTH);
    this.#unsaved.forEach((row, index) => rows.set(row, index * MESSAGE_WIDTH));
    this.#unsaved = [];
    this.tape.forget(sim.commandsSent, sim.frames);
    return rows;
  }
}
