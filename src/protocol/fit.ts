/** Fitting the vehicle's parameters to a run. */
import { z } from 'zod';
import type { Fit } from '../core/analysis/fit/fit.ts';
import { runId, settings, takes } from './rpc.ts';

export interface FitOfRun extends Fit {
  /** The text of a polaris.json with the fitted values. */
  readonly file: string;
}

export const fitCalls = {
  /** The task `fit`. `vary` is as `--vary` takes it, and `settings` is what is known. Null if it was cancelled. */
  'fit.run': takes({ runId, vary: z.array(z.string().max(200)).max(100), settings }).gives<FitOfRun | null>(),
};

export interface FitNotices {
  /** After each step of a fit: its error, as a share of the first. */
  'fit-error': number;
}
