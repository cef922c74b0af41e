/** The editors' draft, and the one run that is being simulated. */
import { z } from 'zod';
import type { Problem } from '../core/errors.ts';
import { MAX_JSON_CHARACTERS } from '../core/jsonc.ts';
import type { Scenario } from '../core/scenario/schema.ts';
import { EVENT_KINDS, type Condition, type EventKind } from '../core/kernel/events.ts';
import { FAULTS } from '../core/run/setup.ts';
import { fileToken, runId, settings, step, takes } from './rpc.ts';

const text = z.string().max(MAX_JSON_CHARACTERS);

export const draft = z.strictObject({
  scenarioText: text,
  /** A JSON object of vehicle overrides. They win over the scenario's own. */
  overridesText: text,
  /** The overrides' own file. Without one they belong to the scenario, and are saved in it. */
  overridesFile: fileToken.optional(),
  /** The file that the scenario came from, to which its paths are relative. */
  scenarioFile: fileToken.nullable(),
  /** A polaris.json opened in the window. It wins over `vehicle.file`. */
  vehicleFile: fileToken.nullable(),
  /** The run that the draft was copied from, which still has the files that it names. */
  fromRun: runId.nullable(),
});
export type Draft = z.output<typeof draft>;

/** The `file` of a problem that lies in one of the two editors. */
export const DraftFile = { scenario: 'Scenario', overrides: 'Overrides' } as const;

export interface DraftCheck {
  /** Any of these blocks Run. */
  readonly problems: readonly Problem[];
  readonly warnings: readonly Problem[];
  /** What was read from the scenario's elevation file, if it has one. */
  readonly terrain?: string;
  /** Null while there are problems. */
  readonly scenario: Scenario | null;
  /** The vehicle file's values, before overrides. */
  readonly parameters: Readonly<Record<string, number>>;
}

/** A value that changed in mid-run. Null stands for none. */
export interface Amendment {
  readonly key: string;
  readonly step: number;
  readonly before: unknown;
  readonly after: unknown;
}

export interface Example {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly draft: Draft;
}

export const condition: z.ZodType<Condition, Condition> = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('event'), event: z.enum(Object.keys(EVENT_KINDS) as EventKind[]) }),
  z.strictObject({ kind: z.literal('step'), step }),
  z.strictObject({
    kind: z.literal('crossing'),
    channel: z.string().max(200),
    threshold: z.number(),
    direction: z.enum(['above', 'below', 'either']),
  }),
]);

export interface SessionStatus {
  /** Null before the first run. */
  readonly runId: string | null;
  readonly state: 'idle' | 'running' | 'paused' | 'ended';
  /** The head. Everything up to it is in the store when this notice is sent. */
  readonly step: number;
  readonly totalSteps: number;
  /** Null is as fast as possible. */
  readonly speed: number | null;
  /** An outside controller is on the real clock, so the speed is fixed. */
  readonly live: boolean;
  /** Seconds that the viewer's pacing dropped because the laptop fell behind. No result depends on it. */
  readonly behindS: number;
  /** The breakpoint that paused the run at this step. */
  readonly stoppedBy: Condition | null;
  /** Its program is slow to answer, or is being told again all that came before a branch. */
  readonly waiting?: 'answer' | 'warm-up' | undefined;
  /** Why the run ended early, or could not be saved. */
  readonly error: string | null;
}

/** Before the first run. */
export const IDLE_SESSION: SessionStatus = {
  runId: null,
  state: 'idle',
  step: 0,
  totalSteps: 0,
  speed: 1,
  live: false,
  behindS: 0,
  stoppedBy: null,
  error: null,
};

const paused = z.boolean().default(false);
const pedal = z.number().min(0).max(1);

export const sessionCalls = {
  /** The first is the one that a first launch runs. */
  'draft.examples': takes({}).gives<Example[]>(),
  /** Opens a scenario, or a polaris.json or overrides into the given draft. The contents tell which it is. */
  'draft.open': takes({ file: fileToken, into: draft }).gives<Draft>(),
  'draft.ofRun': takes({ runId }).gives<Draft>(),
  'draft.amendments': takes({ runId }).gives<Amendment[]>(),
  'draft.check': takes({ draft }).gives<DraftCheck>(),

  'session.status': takes({}).gives<SessionStatus>(),
  /** Each of these four ends the present run, and answers once the new one is in the store. */
  'session.start': takes({ draft, settings: settings.default({}), paused }).gives<SessionStatus>(),
  /** A setting that cannot apply in mid-run is refused. */
  'session.branch': takes({
    runId,
    step,
    settings: settings.default({}),
    sameArrivals: z.boolean(),
    paused,
  }).gives<SessionStatus>(),
  'session.continue': takes({ runId, paused }).gives<SessionStatus>(),
  /** Runs the same setup afresh, paused at step 0. */
  'session.reset': takes({}).gives<SessionStatus>(),

  'session.play': takes({}).gives<SessionStatus>(),
  'session.pause': takes({}).gives<SessionStatus>(),
  /** Pauses, then advances. It answers when the steps are in the store, so a held key can wait for it. */
  'session.step': takes({ by: z.enum(['tick', 'frame']), count: z.int().min(1).max(1e9) }).gives<SessionStatus>(),
  'session.stop': takes({}).gives<SessionStatus>(),
  /** Lifts `controller.answerLimitS` for the rest of this run, as for a debugger. */
  'session.keepWaiting': takes({}).gives<SessionStatus>(),
  /** The speed and the breakpoints carry over from run to run. */
  'session.speed': takes({ speed: z.number().min(0.01).max(1000).nullable() }).gives<SessionStatus>(),
  'session.breakpoints': takes({ conditions: z.array(condition).max(100) }).gives<SessionStatus>(),
  'session.inject': takes({ fault: z.enum(FAULTS), ms: z.number().min(1).max(60_000) }).gives<SessionStatus>(),
  'session.drive': takes({
    steering: z.number().min(-1).max(1),
    throttle: pedal,
    brake: pedal,
    gear: z.int().min(0).max(5),
  }).gives<SessionStatus>(),
};

export interface SessionNotices {
  /** Sent on every change of state, and about ten times a second while running. */
  session: SessionStatus;
}
