/** When a log's vehicle was under drive-by-wire, and why it dropped out. */
import type { Disengagement } from '../../protocol/logs.ts';
import type { RosMessage } from '../../core/ros/commands.ts';
import { isObject } from '../../core/ros/check.ts';
import type { LogStream } from './log.ts';
import type { Entry } from './read.ts';
import { commandOf, reportOf } from './streams.ts';
import { Timeline, type Change } from './timeline.ts';

/** The slowest report comes every 100 ms, so what belongs to one event lies this close to it. */
const NEAR_NS = 250e6;
const SYSTEM_ACTIVE = 2;
/** From this `system_sync_mode` up, the firmware and not the ROS node decides whether the system is enabled. */
const FIRMWARE_MODE = 2;

/** Each control's report, the start of its reasons' names and their codes, and what the driver does to override it. */
const CONTROLS = [
  { path: '/steering/report', prefix: 'Steer', code: 0x20, name: 'steering', takeover: 'took the wheel' },
  { path: '/brake/report', prefix: 'Brake', code: 0x40, name: 'brake', takeover: 'pressed the brake' },
  { path: '/throttle/report', prefix: 'Thrtl', code: 0x60, name: 'throttle', takeover: 'pressed the throttle' },
  { path: '/gear/report', prefix: 'Gear', code: 0x80, name: 'gear', takeover: 'moved the gear lever' },
] as const;

const REASONS = [
  ...CONTROLS.flatMap(({ prefix, code, name, takeover }) => [
    { code: code + 1, reason: `${prefix}CmdDisengage`, explanation: `A ${name} command had enable false.` },
    { code: code + 4, reason: `${prefix}CmdTimeout`, explanation: `The ${name} commands timed out.` },
    { code: code + 5, reason: `${prefix}RptFault`, explanation: `The ${name} system reported a fault.` },
    { code: code + 6, reason: `${prefix}RptOverride`, explanation: `The driver ${takeover}.` },
  ]),
  { code: 0xc0, reason: 'SystemDisableCmd', explanation: 'A disable message was sent.' },
  { code: 0xc1, reason: 'SystemDisableBtn', explanation: 'The disable button was pressed.' },
];

/** One vehicle's part of the log. */
export class Engagement {
  readonly #requested = new Timeline<boolean>();
  readonly #enabled = new Timeline<boolean>();
  readonly #active = new Timeline<boolean>();
  readonly #reason = new Timeline<string>();
  readonly #overrides = CONTROLS.map(() => new Timeline<boolean>());

  /** What the vehicle itself said: `dbw_enabled`, or else the system report's state. Empty if it said neither. */
  get reported(): Timeline<boolean> {
    return this.#enabled.changes().length > 0 ? this.#enabled : this.#active;
  }

  get hasOverride(): boolean {
    return this.#overrides.some((each) => each.changes().some(({ value }) => value));
  }

  /** Its first request is to enable, so it was off until then. */
  get awaitsEnable(): boolean {
    return this.#requested.changes()[0]?.value === true;
  }

  /** For a log that gives the state other than as `dbw_enabled`. */
  onEnabled(timeNs: number, value: boolean): void {
    this.#enabled.set(timeNs, value);
  }

  /** Only where the log shows it. The button may have enabled what no message did. */
  isDisabled(timeNs: number): boolean {
    const changes = this.reported.changes();
    if (changes.length === 0) return this.#requested.at(timeNs) === false;
    // A request takes a moment to show in the report.
    const isJustAsked = this.#requested.at(timeNs) === false && this.#requested.at(timeNs - NEAR_NS) !== false;
    return isJustAsked || !this.reported.at(Math.max(timeNs, changes[0].timeNs));
  }

  /** Whether the vehicle did as a request asked. */
  obeyed({ timeNs, value }: Change<boolean>): boolean {
    return this.reported.reaches(value, timeNs, timeNs + NEAR_NS);
  }

  /** With no word of the state, each override is taken for one. */
  disengagements(startNs: number): Disengagement[] {
    const turns = (timeline: Timeline<boolean>, to: boolean): Change<boolean>[] =>
      timeline.changes().filter(({ value }, i) => i > 0 && value === to);
    const falls =
      this.reported.changes().length > 0
        ? turns(this.reported, false)
        : this.#overrides.flatMap((each) => turns(each, true));
    return falls.map(({ timeNs }) => {
      const reason = this.#reasonAt(timeNs);
      const other = reason === 'Unknown' ? 'The log does not say why.' : `The vehicle gave the reason ${reason}.`;
      const explanation = REASONS.find((known) => known.reason === reason)?.explanation ?? other;
      return { timeS: (timeNs - startNs) / 1e9, reason, explanation };
    });
  }

  onRequest(timeNs: number, value: boolean): void {
    this.#requested.set(timeNs, value);
  }

  /** What to do with the report at `path`, if it bears on this. */
  readerOf(path: string): ((timeNs: number, message: RosMessage) => void) | undefined {
    const flag = (timeline: Timeline<boolean>, timeNs: number, value: unknown): void => {
      if (typeof value === 'boolean' || typeof value === 'number') timeline.set(timeNs, Boolean(value));
    };
    if (path === '/dbw_enabled') return (timeNs, { data }) => flag(this.#enabled, timeNs, data);
    if (path === '/system/report') return (timeNs, message) => this.#onSystem(timeNs, message);
    const overrides = this.#overrides[CONTROLS.findIndex((control) => control.path === path)];
    return (
      overrides &&
      ((timeNs, { override_active: active, override_latched: latched }) => flag(overrides, timeNs, latched || active))
    );
  }

  #onSystem(timeNs: number, message: RosMessage): void {
    const valueOf = (wrapper: unknown): number => Number(isObject(wrapper) ? wrapper.value : wrapper);
    const [mode, state, code] = [message.system_sync_mode, message.state, message.reason_disengage].map(valueOf);
    if (mode < FIRMWARE_MODE) return;
    if (mode >= FIRMWARE_MODE && state >= 0) this.#active.set(timeNs, state === SYSTEM_ACTIVE);
    const named = message.reason_disengage_str || REASONS.find((known) => known.code === code)?.reason;
    if (named || code >= 0)
      this.#reason.set(timeNs, String(named ?? (code ? `0x${code.toString(16)}` : '')).slice(0, 80));
  }

  #reasonAt(timeNs: number): string {
    const [fromNs, toNs] = [timeNs - NEAR_NS, timeNs + NEAR_NS];
    const given = this.#reason.at(toNs);
    if (given) return given;
    // The driver may rest a foot on a pedal that nothing commands, so only a new override counts.
    const control = CONTROLS.find(
      (_, i) => !this.#overrides[i].at(fromNs) && this.#overrides[i].reaches(true, fromNs, toNs),
    );
    const isAsked = this.#requested.at(fromNs) !== false && this.#requested.reaches(false, fromNs, timeNs);
    return isAsked ? 'SystemDisableCmd' : control ? `${control.prefix}RptOverride` : 'Unknown';
  }
}

/** The engagement of each vehicle in a log, by its namespace. */
export class Engagements {
  readonly #vehicles = new Map<string, Engagement>();

  of(namespace: string): Engagement {
    const engagement = this.#vehicles.get(namespace) ?? new Engagement();
    this.#vehicles.set(namespace, engagement);
    return engagement;
  }

  listen(stream: LogStream): ((entry: Entry) => void) | undefined {
    const [command, report] = [commandOf(stream), reportOf(stream)];
    if (command?.kind === 'enable' || command?.kind === 'disable') {
      const engagement = this.of(command.namespace);
      return ({ timeNs }) => engagement.onRequest(timeNs, command.kind === 'enable');
    }
    const read = report && this.of(report.namespace).readerOf(report.path);
    return read && ((entry) => read(entry.timeNs, entry.fields()));
  }

  disengagements(startNs: number): Disengagement[] {
    return [...this.#vehicles.values()]
      .flatMap((each) => each.disengagements(startNs))
      .sort((a, b) => a.timeS - b.timeS);
  }
}
