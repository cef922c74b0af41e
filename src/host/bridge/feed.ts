/** A live run's tape: written as commands arrive, saved with each batch, and forgotten once read. */
import type { Turn } from '../../core/kernel/tape.ts';
import { Message, MESSAGE_WIDTH } from '../../core/link/message.ts';
import type { Simulation } from '../../core/run/simulation.ts';
import { MemoryTape } from '../../core/run/tape.ts';
import { keepNewest } from './admission.ts';

export class Feed {
  readonly tape = new MemoryTape();
  /** The time of the newest message on the tape. */
  lastS = 0;
  #held: Float64Array[] = [];
  #unsaved: Float64Array[] = [];
  #unsavedTurns: Turn[] = [];
  /** The newest value of each signal that has come since the last step. */
  readonly #signals = new Map<string, number>();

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
    for (const held of this.#held) keepNewest(newest, held);
    this.#held = [...newest.values()];
  }

  release(timeS: number): void {
    for (const row of this.#held) this.push(row, timeS);
    this.#held.length = 0;
  }

  holdSignals(signals: Iterable<readonly [name: string, value: number]>): void {
    for (const [name, value] of signals) this.#signals.set(name, value);
  }

  /** Puts the signals that are held on the tape, for this step. */
  releaseSignals(step: number): void {
    if (this.#signals.size > 0) this.pushTurn({ step, answer: { signals: Object.fromEntries(this.#signals) } });
    this.#signals.clear();
  }

  pushTurn(turn: Turn): void {
    this.tape.pushTurn(turn);
    this.#unsavedTurns.push(turn);
  }

  takeUnsavedTurns(): Turn[] {
    return this.#unsavedTurns.splice(0);
  }

  /** The rows that the store does not have yet. What `sim` has read is freed. */
  takeUnsaved(sim: Simulation): Float64Array {
    const rows = new Float64Array(this.#unsaved.length * MESSAGE_WIDTH);
    this.#unsaved.forEach((row, index) => rows.set(row, index * MESSAGE_WIDTH));
    this.#unsaved = [];
    this.tape.forget(sim.commandsSent, sim.frames, sim.turns);
    return rows;
  }
}
