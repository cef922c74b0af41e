/** Everything that the window can ask of the service, and everything that it is told. */
import type { z } from 'zod';
import { chartCalls } from './charts.ts';
import { compareCalls, type CompareNotices } from './compare.ts';
import { bridgeCalls, type BridgeNotices } from './bridge.ts';
import { dataCalls } from './data.ts';
import { fileCalls, type FileNotices } from './files.ts';
import { fitCalls, type FitNotices } from './fit.ts';
import { huntCalls, type HuntNotices } from './hunt.ts';
import { libraryCalls, type LibraryNotices } from './library.ts';
import { programCalls } from './program.ts';
import type { Call } from './rpc.ts';
import { logCalls, type LogNotices } from './logs.ts';
import { sessionCalls, type SessionNotices } from './session.ts';
import { sweepCalls } from './sweep.ts';
import { worldCalls } from './world.ts';

export const CALLS = {
  ...bridgeCalls,
  ...logCalls,
  ...sessionCalls,
  ...programCalls,
  ...libraryCalls,
  ...dataCalls,
  ...chartCalls,
  ...compareCalls,
  ...sweepCalls,
  ...huntCalls,
  ...fitCalls,
  ...fileCalls,
  ...worldCalls,
};

// prettier-ignore
export type Notices = unknown
  & BridgeNotices
  & SessionNotices
  & LibraryNotices
  & CompareNotices
  & HuntNotices
  & FitNotices
  & LogNotices
  & FileNotices;

export type CallName = keyof typeof CALLS;
/** What the window passes. */
export type ParametersOf<Name extends CallName> = z.input<(typeof CALLS)[Name]['parameters']>;
/** What a handler receives: checked, with defaults filled in. */
export type CheckedParametersOf<Name extends CallName> = z.output<(typeof CALLS)[Name]['parameters']>;
export type ResultOf<Name extends CallName> =
  (typeof CALLS)[Name] extends Call<z.ZodType, infer Result> ? Result : never;
