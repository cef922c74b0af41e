import { Edge, Flag, Message, MESSAGE_WIDTH, Stream } from '../../core/link/message.ts';
import { MAX_DURATION_S } from '../../core/scenario/fields.ts';
import { commandRow } from '../../core/ros/commands.ts';
import type { Engagement } from './engagement.ts';
import { pastLimit } from './limits.ts';

export const CHOOSE_A_PART = 'Choose a part with controller.log.fromS and toS.';

/** Time for the last command to reach a step, and far short of any timeout. */
const TAIL_S = 0.025;

/** A log's message speaks to one subsystem, so it is kept as its requests and that subsystem's columns. */
const REQUEST_WIDTH = Message.steeringCmd - Message.streams;
const Kept = { streams: 0, edges: 1, cmdType: REQUEST_WIDTH + 1, flags: REQUEST_WIDTH + 2 } as const;
export const KEPT_WIDTH = REQUEST_WIDTH + MESSAGE_WIDTH - Message.ulcCmd;
const COLUMNS: Readonly<Record<number, readonly [number, number]>> = {
  0: [0, 0],
  [Stream.steering]: [Message.steeringCmd, Message.brakeCmd],
  [Stream.brake]: [Message.brakeCmd, Message.throttleCmd],
  [Stream.throttle]: [Message.throttleCmd, Message.ulcCmd],
  [Stream.ulc]: [Message.ulcCmd, MESSAGE_WIDTH],
};
const SWITCHES = Edge.enable | Edge.disable;

/** Writes a message's row into `kept`, from `at`. */
export function compactRow(row: Float64Array, kept: Float32Array, at: number): void {
  const [from, to] = COLUMNS[row[Message.streams]];
  for (let i = 0; i < REQUEST_WIDTH; i++) kept[at + i] = row[Message.streams + i];
  for (let i = from; i < to; i++) kept[at + REQUEST_WIDTH + i - from] = row[i];
}

/** Undoes that, into a row of zeros. */
export function expandRow(kept: Float32Array, keptAt: number, rows: Float64Array, at: number, timeS: number): void {
  const [from, to] = COLUMNS[kept[keptAt + Kept.streams]];
  for (let i = 0; i < REQUEST_WIDTH; i++) rows[at + Message.streams + i] = kept[keptAt + i];
  for (let i = from; i < to; i++) rows[at + i] = kept[keptAt + REQUEST_WIDTH + i - from];
  rows[at + Message.madeS] = rows[at + Message.sentS] = timeS;
}

/** A log's commands, gathered in any order and then made into a tape. */
export class MessageRows {
  lastStreamedNs = -Infinity;
  readonly #file: string;
  readonly #timesNs: number[] = [];
  /** Every field is a float32 or less on the wire. */
  #kept = new Float32Array(64 * KEPT_WIDTH);
  #hasEffect = false;

  constructor(file: string) {
    this.#file = file;
  }

  add(timeNs: number, row: Float64Array | null): void {
    if (!row) return;
    const at = KEPT_WIDTH * (this.#timesNs.push(timeNs) - 1);
    if (at === this.#kept.length) {
      const grown = new Float32Array(2 * at);
      grown.set(this.#kept);
      this.#kept = grown;
    }
    const kept = this.#kept;
    compactRow(row, kept, at);
    if (row[Message.streams] === 0) return;
    this.lastStreamedNs = Math.max(this.lastStreamedNs, timeNs);
    this.#hasEffect ||= kept[at + Kept.cmdType] !== 0 && (kept[at + Kept.flags] & Flag.enable) !== 0;
  }

  finish(engagement: Engagement, warn: (message: string) => void): { messages: Float64Array; durationS: number } {
    const startNs = this.#timesNs.reduce((least, timeNs) => Math.min(least, timeNs));
    const durationS = toNanosecond((this.lastStreamedNs - startNs) / 1e9 + TAIL_S);
    if (durationS > MAX_DURATION_S) {
      throw pastLimit(this.#file, `The commands span more than ${MAX_DURATION_S / 3600} hours`, CHOOSE_A_PART);
    }
    const isReported = engagement.reported.changes().length > 0;
    const order = isReported ? this.#follow(engagement, startNs) : this.#inOrder();
    const messages = new Float64Array(order.length * MESSAGE_WIDTH);
    order.forEach((row, index) => {
      expandRow(this.#kept, row * KEPT_WIDTH, messages, index * MESSAGE_WIDTH, (this.#timesNs[row] - startNs) / 1e9);
    });

    const firstSwitch = order.find((row) => this.#switchOf(row) !== 0);
    // With no report, a log that never enables was enabled before the recording began, or by the button.
    const startsEnabled = isReported
      ? !engagement.isDisabled(startNs)
      : firstSwitch === undefined || this.#switchOf(firstSwitch) === Edge.disable;
    if (startsEnabled && firstSwitch !== order[0]) messages[Message.edges] |= Edge.enable;
    if (!this.#hasEffect) warn('No command has both enable and a cmd_type, so none of them moves the vehicle.');
    else if (!startsEnabled && !order.some((row) => this.#switchOf(row) === Edge.enable)) {
      warn('The vehicle reports that drive-by-wire was never enabled, so no command moves it.');
    }
    return { messages, durationS };
  }

  /**
   * The real vehicle is also enabled by a button and disabled by an override, and may refuse a request. So the requests
   * that it obeyed are kept, and one is added at each change that it reported and that no request explains.
   */
  #follow(engagement: Engagement, startNs: number): number[] {
    const logged = this.#timesNs.length;
    for (const { timeNs, value } of engagement.reported.changes().slice(1)) {
      if (timeNs > startNs && timeNs <= this.lastStreamedNs)
        this.add(timeNs, commandRow(value ? 'enable' : 'disable', {}));
    }
    let state = 0;
    return this.#inOrder().filter((row) => {
      const edge = this.#switchOf(row);
      const change = { timeNs: this.#timesNs[row], value: edge === Edge.enable };
      const isKept = edge === 0 || (row < logged ? engagement.obeyed(change) : edge !== state);
      if (isKept) state = edge || state;
      return isKept;
    });
  }

  #inOrder(): number[] {
    return [...this.#timesNs.keys()].sort((a, b) => this.#timesNs[a] - this.#timesNs[b]);
  }

  #switchOf(row: number): number {
    return this.#kept[row * KEPT_WIDTH + Kept.edges] & SWITCHES;
  }
}

/** So that a time does not depend on which message the file happened to have first. */
export function toNanosecond(timeS: number): number {
  return Math.round(timeS * 1e9) / 1e9;
}
