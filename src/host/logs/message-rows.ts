import { Edge, Flag, Message, MESSAGE_WIDTH, Stream } from '../../core/link/message.ts';
import { MAX_DURATION_S } from '../../core/scenario/fields.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import type { Engagement } from './engagement.ts';
import { pastLimit } from './limits.ts';
import type { Spool } from './spool.ts';
import { tapeOf, type LogTape } from './tape.ts';
import { Track } from './track.ts';

const CHOOSE_A_PART = 'Choose a part with controller.log.fromS and toS.';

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
  readonly #track: Track;
  /** The row in hand. Every field is a float32 or less on the wire. */
  readonly #kept = new Float32Array(KEPT_WIDTH);
  #hasEffect = false;

  constructor(file: string, spool: Spool) {
    this.#file = file;
    this.#track = new Track(spool, KEPT_WIDTH);
  }

  add(timeNs: number, row: Float64Array | null): void {
    if (!row) return;
    const kept = this.#kept.fill(0);
    compactRow(row, kept, 0);
    this.#track.addRow(timeNs, kept);
    if (row[Message.streams] === 0) return;
    this.lastStreamedNs = Math.max(this.lastStreamedNs, timeNs);
    this.#hasEffect ||= kept[Kept.cmdType] !== 0 && (kept[Kept.flags] & Flag.enable) !== 0;
  }

  finish(engagement: Engagement, warn: (message: string) => void): { tape: LogTape; durationS: number } {
    const startNs = this.#track.cursor().timeNs;
    const durationS = toNanosecond((this.lastStreamedNs - startNs) / 1e9 + TAIL_S);
    if (durationS > MAX_DURATION_S) {
      throw pastLimit(this.#file, `The commands span more than ${MAX_DURATION_S / 3600} hours`, CHOOSE_A_PART);
    }
    let [count, firstSwitch, beginsWithSwitch, isEverEnabled] = [0, 0, false, false];
    for (const times = this.#inOrder(engagement, startNs); !times.next().done;) {
      const edge = this.#kept[Kept.edges] & SWITCHES;
      if (count++ === 0) beginsWithSwitch = edge !== 0;
      firstSwitch ||= edge;
      isEverEnabled ||= edge === Edge.enable;
    }
    // With no report, a log that never enables was enabled before the recording began, or by the button.
    const isReported = engagement.reported.changes().length > 0;
    const startsEnabled = isReported ? !engagement.isDisabled(startNs) : firstSwitch !== Edge.enable;
    if (!this.#hasEffect) warn('No command has both enable and a cmd_type, so none of them moves the vehicle.');
    else if (!startsEnabled && !isEverEnabled) {
      warn('The vehicle reports that drive-by-wire was never enabled, so no command moves it.');
    }
    const firstEdges = startsEnabled && !beginsWithSwitch ? Edge.enable : 0;
    return { tape: tapeOf(this.#pieces(engagement, startNs, firstEdges)), durationS };
  }

  *#pieces(engagement: Engagement, startNs: number, firstEdges: number): Generator<Float64Array> {
    const rows = new Float64Array(CHUNK_ROWS * MESSAGE_WIDTH);
    let at = 0;
    for (const timeNs of this.#inOrder(engagement, startNs)) {
      expandRow(this.#kept, 0, rows, at, (timeNs - startNs) / 1e9);
      rows[at + Message.edges] |= firstEdges;
      firstEdges = 0;
      if ((at += MESSAGE_WIDTH) < rows.length) continue;
      yield rows;
      rows.fill((at = 0));
    }
    if (at > 0) yield rows.subarray(0, at);
  }

  /**
   * Gives each message's time, with its row in hand.
   *
   * The real vehicle is also enabled by a button and disabled by an override, and may refuse a request. So where it
   * reported its state, the requests that it obeyed are kept, and one is added at each change that no request explains.
   */
  *#inOrder(engagement: Engagement, startNs: number): Generator<number> {
    const [cursor, kept, reported] = [this.#track.cursor(), this.#kept, engagement.reported.changes()];
    const changes = reported.slice(1).filter(({ timeNs }) => timeNs > startNs && timeNs <= this.lastStreamedNs);
    for (let next = 0, state = 0; cursor.timeNs < Infinity || next < changes.length;) {
      const isLogged = next === changes.length || cursor.timeNs <= changes[next].timeNs;
      const { timeNs } = isLogged ? cursor : changes[next];
      for (let i = 0; i < KEPT_WIDTH; i++) kept[i] = isLogged ? cursor.value(i) : 0;
      if (isLogged) cursor.next();
      else kept[Kept.edges] = changes[next++].value ? Edge.enable : Edge.disable;
      const edge = kept[Kept.edges] & SWITCHES;
      if (edge !== 0 && reported.length > 0) {
        if (isLogged ? !engagement.obeyed({ timeNs, value: edge === Edge.enable }) : edge === state) continue;
        state = edge;
      }
      yield timeNs;
    }
  }
}

/** So that a time does not depend on which message the file happened to have first. */
export function toNanosecond(timeS: number): number {
  return Math.round(timeS * 1e9) / 1e9;
}
