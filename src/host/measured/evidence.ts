/** A measured run's events, and the answers to "why?". A log cannot be run again, so they say only what it shows. */
import type { Explanation, LogCause, RunEvent } from '../../core/kernel/events.ts';
import type { Disengagement } from '../../core/measure/summary.ts';
import { figure, fixed, whole } from '../../core/numbers.ts';
import type { StreamedKind } from '../../core/ros/commands.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Commands, LoggedSilence } from './commands.ts';
import { Sent } from './gather.ts';
import type { Span } from './pose.ts';

export type NewEvent = Omit<RunEvent, 'index'>;
type Fact = Explanation['facts'][number];

/** How far before a disengagement the evidence is looked for, and how far after. */
const BEFORE_S = 2;
const AFTER_S = 0.5;

const SUBSYSTEM_NAMES: Record<StreamedKind, string> = {
  steering: 'steering',
  brake: 'brake',
  throttle: 'throttle',
  ulc: 'speed',
};

/** For each control, the signals that show how hard the driver acted on it, best first. */
const EFFORTS = {
  steering: ['dbw.steeringTorqueNm'],
  brake: ['dbw.brakeInputPercent', 'dbw.brakeInputBar', 'dbw.brakeInputNm'],
  throttle: ['dbw.throttleInputPercent'],
  gear: [],
};

const UNTOLD = 'The log cannot tell whether the controller sent nothing or the link lost it.';
const HELD_UP = 'Their stamps stayed regular, so they were sent on time, and the link or the recorder held them up.';
const RECORD_BOTH_ENDS = "Stamp the commands, and record on the controller's computer as well as on the vehicle's.";

/** By the end of ds_dbw's name for the reason. */
const VERDICTS: readonly (readonly [RegExp, LogCause | 'controller', string])[] = [
  [/Override$/, 'driver', 'If the driver did not mean to, compare the effort with the override threshold.'],
  [/CmdTimeout$/, 'controller or link', RECORD_BOTH_ENDS],
  [/CmdDisengage$/, 'controller', 'Look for why the controller cleared enable.'],
  [/^SystemDisable/, 'request', 'Nothing failed: it was asked to disengage.'],
  [/Fault$/, 'vehicle', "Read that system's diagnostics at this time."],
];

export class Evidence {
  readonly #run: SavedRun;
  readonly #commands: Commands;
  readonly #silences: readonly LoggedSilence[];
  readonly #span: Span;
  readonly #timeoutNs: number;
  readonly #stepHz: number;
  readonly #lastStep: number;

  /** The run must have all its rows. */
  constructor(run: SavedRun, commands: Commands, silences: readonly LoggedSilence[], span: Span, timeoutNs: number) {
    [this.#run, this.#commands, this.#silences, this.#span, this.#timeoutNs] = [
      run,
      commands,
      silences,
      span,
      timeoutNs,
    ];
    [this.#stepHz, this.#lastStep] = [run.outline().summary.stepHz, run.lastStep()];
  }

  /** The first step that shows what happened at a time. */
  stepAt(timeNs: number): number {
    const step = Math.ceil(((timeNs - this.#span.startNs) / 1e9) * this.#stepHz - 1e-4);
    return Math.max(0, Math.min(this.#lastStep, step));
  }

  timeout({ fromNs, toNs, subsystems, isHeldUp }: LoggedSilence): NewEvent {
    const names = subsystems.map((kind) => SUBSYSTEM_NAMES[kind]).join(' or ');
    const isForGood = toNs >= this.#span.endNs;
    const length = isForGood ? `from ${this.#time(fromNs)} to the log's end` : `for ${milliseconds(toNs - fromNs)}`;
    const [step, endStep] = [this.stepAt(fromNs + this.#timeoutNs), this.stepAt(toNs)];
    const facts = [
      { step: this.stepAt(fromNs), text: `The last command before the silence was recorded at ${this.#time(fromNs)}.` },
      { step, text: `It was ${milliseconds(this.#timeoutNs)} old, which is the timeout.` },
      { step: endStep, text: isForGood ? 'The log ended with no other.' : `The next came at ${this.#time(toNs)}.` },
    ];
    const why: Explanation = {
      cause: isHeldUp ? 'link or recorder' : 'controller or link',
      text: `No ${names} command was recorded ${length}. ${isHeldUp ? HELD_UP : UNTOLD}`,
      facts,
      cure: { text: isHeldUp ? "Check the link, and the recorder's load." : RECORD_BOTH_ENDS, settings: {} },
    };
    return { kind: 'timeout', step, endStep, subsystems, why, title: `Timeout: no ${names} command ${length}` };
  }

  /** Its explanation gains what the log shows beside the reported reason. */
  disengagement({ timeS, reason, explanation }: Disengagement): NewEvent {
    const timeNs = this.#span.startNs + timeS * 1e9;
    const step = this.stepAt(timeNs);
    const [overrides, commands] = [
      this.#overrides(step),
      [...this.#commands.keys()].flatMap((kind) => this.#lastCommands(kind, timeNs)),
    ];
    const silence = this.#silences.find(({ fromNs, toNs }) => fromNs < timeNs && toNs > timeNs - AFTER_S * 1e9);
    const [, usual = 'unknown', cure = 'Record the system report, with system_sync_mode 2 or more.'] =
      VERDICTS.find(([pattern]) => pattern.test(reason)) ?? [];
    const timeout = silence && this.timeout(silence).why!;
    const isTimeout = usual === 'controller or link';
    const ofCommands =
      timeout?.text ??
      (commands.length === 0
        ? 'The log has no commands before it.'
        : isTimeout
          ? 'The recorded commands have no such gap, so they may have been lost between the recorder and the vehicle.'
          : 'No command had timed out.');
    const text = [explanation, ...overrides.flatMap(({ effort }) => effort?.text ?? []), ofCommands].join(' ');
    const reported = { step, text: `Drive-by-wire disengaged${reason === 'Unknown' ? '' : `: ${reason}`}.` };
    const facts = [
      ...commands,
      ...overrides.flatMap(({ onset, effort }) => (effort ? [onset, effort] : [onset])),
      reported,
    ];
    const why: Explanation = {
      cause: isTimeout && timeout ? timeout.cause : usual,
      text,
      facts: facts.sort((a, b) => a.step - b.step),
      cure:
        isTimeout && timeout
          ? timeout.cure
          : {
              text: usual === 'unknown' && reason !== 'Unknown' ? `Look up ${reason} in ds_dbw's SystemReport.` : cure,
              settings: {},
            },
    };
    return { kind: 'disengage', step, endStep: step, title: `Disengaged. ${explanation}`, why };
  }

  /** Each override that began near a step, and the most effort that the log shows around it. */
  #overrides(step: number): { onset: Fact; effort?: Fact }[] {
    const reach = Math.round(AFTER_S * this.#stepHz);
    const [from, to] = [Math.max(0, step - reach), Math.min(this.#lastStep, step + reach)];
    return Object.entries(EFFORTS).flatMap(([control, keys]) => {
      const [flags, ...efforts] = this.#run.columns([`dbw.${control}Override`, ...keys], from, to);
      const began = flags?.findIndex((flag, at) => flag === 1 && flags[at - 1] === 0) ?? -1;
      if (began < 0) return [];
      const onset = { step: from + began, text: `The ${control} report's override flag rose.` };
      const best = efforts.findIndex((column) => column?.some((value) => Math.abs(value) > 0));
      if (best < 0) {
        const text = `The log shows no ${control === 'steering' ? 'torque on the steering column' : `${control} input`} with it.`;
        return [keys.length > 0 ? { onset, effort: { step: onset.step, text } } : { onset }];
      }
      const values = efforts[best]!;
      const peak = values.reduce((most, value, at) => (Math.abs(value) > (Math.abs(values[most]) || 0) ? at : most), 0);
      const { unit } = this.#run.channels[this.#run.channelIndex(keys[best])!];
      const what = control === 'steering' ? 'The torque on the steering column' : `The driver's ${control} input`;
      return [{ onset, effort: { step: from + peak, text: `${what} reached ${figure(values[peak], unit, 3)}.` } }];
    });
  }

  #lastCommands(kind: StreamedKind, timeNs: number): Fact[] {
    const fromNs = timeNs - BEFORE_S * 1e9;
    let [lastNs, cmd, enable, longestNs] = [NaN, NaN, 0, 0];
    for (const cursor = this.#commands.get(kind)!.cursor(fromNs); cursor.timeNs <= timeNs; cursor.next()) {
      if (cursor.timeNs > fromNs) longestNs = Math.max(longestNs, cursor.timeNs - lastNs || 0);
      [lastNs, cmd, enable] = [cursor.timeNs, cursor.value(Sent.cmd), cursor.value(Sent.enable)];
    }
    if (Number.isNaN(lastNs)) return [];
    const gaps = longestNs > 0 ? ` Those before it were at most ${milliseconds(longestNs)} apart.` : '';
    const value = `cmd ${figure(cmd, '', 3)}${enable ? '' : ', with enable false'}`;
    const text = `The last ${SUBSYSTEM_NAMES[kind]} command (${value}) came ${milliseconds(timeNs - lastNs)} before.${gaps}`;
    return [{ step: this.stepAt(lastNs), text }];
  }

  #time(timeNs: number): string {
    return `${fixed((timeNs - this.#span.startNs) / 1e9, 3)} s`;
  }
}

export function milliseconds(ns: number): string {
  return `${whole(Math.round(ns / 1e6))} ms`;
}
