/** What the window shows of a run whose controller is a program. */
import type { CycleCost } from '../core/control/program/cost.ts';
import type { Drawing } from '../core/control/program/protocol.ts';
import { runId, step, takes } from './rpc.ts';

export interface LogLine {
  readonly step: number;
  readonly text: string;
}

export interface ProgramSources {
  /** Those that the window may edit, the main one first. */
  readonly files: readonly { readonly token: string; readonly name: string }[];
  /** Why there are none. */
  readonly obstacle: string | null;
}

export const programCalls = {
  'program.sources': takes({ runId }).gives<ProgramSources>(),
  'program.cost': takes({ runId }).gives<{ cost: CycleCost | null; workMs: number }>(),
  /** The next lines after the first `skip`. It gives none once there are no more. */
  'program.log': takes({ runId, skip: step }).gives<LogLine[]>(),
  /** The latest line that it was told by a step, and its answer. */
  'program.exchange': takes({ runId, step }).gives<{ told: object; answered: unknown } | null>(),
  'program.drawings': takes({ runId, step }).gives<readonly (readonly [name: string, drawing: Drawing])[]>(),
};
