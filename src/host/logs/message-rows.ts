import { plural } from '../../core/wording.ts';
import { InputError } from '../../core/errors.ts';
import { Edge, Message, MESSAGE_WIDTH } from '../../core/link/message.ts';
import { MAX_DURATION_S } from '../../core/scenario/fields.ts';

/** Time for the last command to reach a step, and far short of any timeout. */
const TAIL_S = 0.025;
/** Five hours of four subsystems at 50 Hz, which take 0.8 GB as rows. */
const MAX_MESSAGES = 3_600_000;

/** A log's commands, gathered in any order and then made into a tape. */
export class MessageRows {
  lastStreamedS = -Infinity;
  readonly #file: string;
  #rows = new Float64Array(64 * MESSAGE_WIDTH);
  #count = 0;

  constructor(file: string) {
    this.#file = file;
  }

  add(timeS: number, row: Float64Array | null): void {
    if (!row) return;
    if (this.#count === MAX_MESSAGES) throw this.#tooLong(`more than ${plural(MAX_MESSAGES, 'command')}`);
    if (this.#count * MESSAGE_WIDTH === this.#rows.length) {
      const grown = new Float64Array(2 * this.#rows.length);
      grown.set(this.#rows);
      this.#rows = grown;
    }
    row[Message.madeS] = timeS;
    this.#rows.set(row, this.#count++ * MESSAGE_WIDTH);
    if (row[Message.streams] !== 0) this.lastStreamedS = Math.max(this.lastStreamedS, timeS);
  }

  finish(): { messages: Float64Array; durationS: number } {
    const cell = (row: number, column: number): number => this.#rows[row * MESSAGE_WIDTH + column];
    const order = Array.from({ length: this.#count }, (_, row) => row);
    order.sort((a, b) => cell(a, Message.madeS) - cell(b, Message.madeS));
    const startS = cell(order[0], Message.madeS);
    const durationS = toNanosecond(this.lastStreamedS - startS + TAIL_S);
    if (durationS > MAX_DURATION_S) throw this.#tooLong(`${Math.round(durationS / 3600)} hours of commands`);

    const messages = new Float64Array(this.#count * MESSAGE_WIDTH);
    order.forEach((row, index) => {
      const at = index * MESSAGE_WIDTH;
      messages.set(this.#rows.subarray(row * MESSAGE_WIDTH, (row + 1) * MESSAGE_WIDTH), at);
      messages[at + Message.madeS] = messages[at + Message.sentS] = toNanosecond(cell(row, Message.madeS) - startS);
    });
    // Unless the log shows the system being enabled, that happened before the recording began, or by the button.
    const firstSwitch = order.find((row) => cell(row, Message.edges) & (Edge.enable | Edge.disable));
    const wasEnabled =
      firstSwitch === undefined || (firstSwitch !== order[0] && cell(firstSwitch, Message.edges) & Edge.disable);
    if (wasEnabled) messages[Message.edges] |= Edge.enable;
    return { messages, durationS };
  }

  #tooLong(what: string): InputError {
    const message = `The log has ${what}, too much for one run. Choose a part with controller.log.fromS and toS.`;
    return new InputError([{ file: this.#file, message }]);
  }
}

/** So that a time does not depend on which message the file happened to have first. */
export function toNanosecond(timeS: number): number {
  return Math.round(timeS * 1e9) / 1e9;
}
