/** What a log's commands tell: whether drive-by-wire was on, how old they grew, and where they timed out. */
import { Edge, Message, MESSAGE_WIDTH } from '../../core/link/message.ts';
import type { StreamedKind } from '../../core/ros/commands.ts';
import type { Engagement } from '../logs/engagement.ts';
import { expandRow, KEPT_WIDTH } from '../logs/message-rows.ts';
import { isHeldUp, wasEngagedIn } from '../logs/stream-watch.ts';
import { derived, type Columns } from './columns.ts';
import { Sent, type Gatherer } from './gather.ts';
import type { Span } from './pose.ts';
import type { Sample } from './sampler.ts';
import type { Cursor, Track } from '../logs/track.ts';

export type Commands = ReadonlyMap<StreamedKind, Track>;

/** One silence, however many subsystems it hit. */
export interface LoggedSilence {
  /** The last command before it. */
  readonly fromNs: number;
  toNs: number;
  readonly subsystems: StreamedKind[];
  /** The stamps stayed regular, so the commands were sent on time. */
  isHeldUp: boolean;
}

/** By the rule that an inspection follows. */
export function silencesOf(
  commands: Commands,
  engagement: Engagement,
  { endNs }: Span,
  timeoutNs: number,
): LoggedSilence[] {
  const found: LoggedSilence[] = [];
  for (const [kind, track] of commands) {
    for (const cursor = track.cursor(); cursor.timeNs < Infinity;) {
      const [fromNs, enable, stampNs] = [cursor.timeNs, cursor.value(Sent.enable), cursor.value(Sent.stampNs)];
      cursor.next();
      const toNs = Math.min(cursor.timeNs, endNs);
      if (toNs - fromNs < timeoutNs || !enable || !wasEngagedIn(engagement, fromNs, timeoutNs)) continue;
      found.push({
        fromNs,
        toNs,
        subsystems: [kind],
        isHeldUp: isHeldUp(stampNs, cursor.value(Sent.stampNs), timeoutNs),
      });
    }
  }
  const merged: LoggedSilence[] = [];
  for (const silence of found.sort((a, b) => a.fromNs - b.fromNs)) {
    const last = merged.at(-1);
    if (!last || silence.fromNs + timeoutNs > last.toNs) merged.push(silence);
    else {
      last.toNs = Math.max(last.toNs, silence.toNs);
      last.isHeldUp &&= silence.isHeldUp;
      if (!last.subsystems.includes(silence.subsystems[0])) last.subsystems.push(silence.subsystems[0]);
    }
  }
  return merged;
}

const OVERRIDDEN = { steering: ['steering'], brake: ['brake'], throttle: ['throttle'], ulc: ['brake', 'throttle'] };

/** The vehicle's own word, and off while the driver overrides a control that is commanded. */
export function addEnabled(columns: Columns, commands: Commands, engagement: Engagement, span: Span): void {
  const changes = engagement.reported.changes();
  const mapped = changes.length === 0 ? columns.get('dbw.enabled')?.open() : undefined;
  for (let timeNs = span.startNs; mapped && timeNs <= span.endNs; timeNs += 1e6) {
    const value = mapped(timeNs);
    if (!Number.isNaN(value)) engagement.onEnabled(timeNs, value !== 0);
  }
  const controls = new Set([...commands.keys()].flatMap((kind) => OVERRIDDEN[kind]));
  const overrides = [...controls].flatMap((control) => columns.get(`dbw.${control}Override`) ?? []);
  if (columns.has('dbw.enabled') || (changes.length === 0 && !engagement.hasOverride)) return;
  const open = (): Sample => {
    const flags = overrides.map((column) => column.open());
    let at = 0;
    return (timeNs) => {
      while (at + 1 < changes.length && changes[at + 1].timeNs <= timeNs) at++;
      let isOn = changes.length > 0 ? changes[at].value : !engagement.isDisabled(timeNs);
      for (let i = 0; i < flags.length; i++) if (flags[i](timeNs) === 1) isOn = false;
      return Number(isOn);
    };
  };
  columns.set(...derived('dbw.enabled', changes.length > 0 ? "the vehicle's reports" : 'the override flags', open));
}

/** The age has no value while it does not matter: drive-by-wire is off, or no command asks for control. */
export function addTiming(
  columns: Columns,
  commands: Commands,
  silences: readonly LoggedSilence[],
  timeoutNs: number,
): void {
  if (commands.size === 0 || columns.has('timing.commandAgeS')) return;
  const age = (): Sample => {
    const enabled = columns.get('dbw.enabled')?.open();
    const streams = [...commands.values()].map((track) => ({ cursor: track.cursor(), lastNs: NaN }));
    let offNs = -Infinity;
    return (timeNs) => {
      let ageNs = NaN;
      if (enabled?.(timeNs) === 0) offNs = timeNs;
      for (const stream of streams) {
        for (const { cursor } = stream; cursor.timeNs <= timeNs; cursor.next())
          stream.lastNs = cursor.value(Sent.enable) ? cursor.timeNs : NaN;
        // A command from before a spell of being off is no longer waited on.
        if (stream.lastNs > offNs && !(timeNs - stream.lastNs < ageNs)) ageNs = timeNs - stream.lastNs;
      }
      return ageNs / 1e9;
    };
  };
  const timedOut = (): Sample => {
    let at = 0;
    return (timeNs) => {
      while (at < silences.length && silences[at].toNs < timeNs) at++;
      return Number(at < silences.length && timeNs >= silences[at].fromNs + timeoutNs);
    };
  };
  columns.set(...derived('timing.commandAgeS', "the commands' times", age));
  columns.set(...derived('timing.timeoutS', 'dbw.command_timeout_s', () => () => timeoutNs / 1e9));
  columns.set(...derived('timing.timedOut', "the commands' times", timedOut));
}

const SWITCHES = Edge.enable | Edge.disable;

/** A message that only enables or disables. */
export function switchRow(timeS: number, isOn: boolean): Float64Array {
  const row = new Float64Array(MESSAGE_WIDTH);
  row[Message.edges] = isOn ? Edge.enable : Edge.disable;
  row[Message.madeS] = row[Message.sentS] = timeS;
  return row;
}

/**
 * Makes the run's tape, from which it is replayed. The real vehicle is also enabled by a button and disabled by an
 * override, so where the run has `dbw.enabled` the tape follows that, and not the requests.
 */
export class TapeMaker {
  readonly #cursor: Cursor;
  readonly #startNs: number;
  readonly #kept = new Float32Array(KEPT_WIDTH);
  readonly #enabled: Sample | undefined;
  #cells = new Float64Array(1024 * MESSAGE_WIDTH);
  #used = 0;
  #isOn = false;

  constructor({ tape }: Gatherer, columns: Columns, engagement: Engagement, startNs: number) {
    this.#cursor = tape.cursor();
    this.#startNs = startNs;
    this.#enabled = tape.count > 0 ? columns.get('dbw.enabled')?.open() : undefined;
    if (tape.count > 0 && !this.#enabled && !engagement.awaitsEnable) this.#switch(0, true);
  }

  /** Takes the messages up to a step's time. */
  advance(timeNs: number): void {
    const [cursor, kept] = [this.#cursor, this.#kept];
    const enabled = this.#enabled?.(timeNs) ?? NaN;
    if (!Number.isNaN(enabled) && Boolean(enabled) !== this.#isOn)
      this.#switch((Math.min(cursor.timeNs, timeNs) - this.#startNs) / 1e9, Boolean(enabled));
    for (; cursor.timeNs <= timeNs; cursor.next()) {
      for (let i = 0; i < KEPT_WIDTH; i++) kept[i] = cursor.value(i);
      const at = this.#extend();
      expandRow(kept, 0, this.#cells, at, (cursor.timeNs - this.#startNs) / 1e9);
      if (this.#enabled && this.#cells[at + Message.edges] & SWITCHES) this.#used = at;
    }
  }

  /** The rows since the last call. They are valid until the next `advance`. */
  take(): Float64Array {
    const rows = this.#cells.subarray(0, this.#used);
    this.#used = 0;
    return rows;
  }

  #switch(timeS: number, isOn: boolean): void {
    const at = this.#extend();
    this.#cells.set(switchRow(timeS, isOn), at);
    this.#isOn = isOn;
  }

  #extend(): number {
    if (this.#used === this.#cells.length) {
      const grown = new Float64Array(2 * this.#used);
      grown.set(this.#cells);
      this.#cells = grown;
    }
    this.#cells.fill(0, this.#used, this.#used + MESSAGE_WIDTH);
    return (this.#used += MESSAGE_WIDTH) - MESSAGE_WIDTH;
  }
}
