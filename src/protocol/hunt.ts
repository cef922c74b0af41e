/** The search for the mildest conditions that break a scenario. */
import { z } from 'zod';
import { MAX_SEVERITY, type Range } from '../core/analysis/hunt/space.ts';
import { fileToken, takes } from './rpc.ts';
import { draft } from './session.ts';
import type { Opened } from './sweep.ts';

export const MAX_HUNT_RUNS = 100_000;

export const huntChoices = z.strictObject({
  /** As `--vary` takes them. With none, it is the field faults. */
  vary: z.array(z.string().max(400)).max(30).default([]),
  runs: z.int().min(1).max(MAX_HUNT_RUNS).default(300),
  severity: z.number().min(0.01).max(MAX_SEVERITY).default(1),
  seed: z.int().min(0).default(1),
  criterion: z.string().max(10_000).default(''),
});
export type HuntChoices = z.output<typeof huntChoices>;

/** Settings, by their `--set` keys. */
export type Varied = Readonly<Record<string, number>>;

export interface Finding {
  /** The bound that broke. */
  readonly key: string;
  readonly varied: Varied;
  readonly text: string;
  /** That it lies outside the ranges, or may not be the mildest. */
  readonly note?: string;
  /** From 0 for no fault. Each adds its share of its range. */
  readonly harshness: number;
}

export interface HuntResult {
  /** A digest of the scenario, its files, its code and the choices. */
  readonly hunt: string;
  readonly found: boolean;
  /** Of the search. Making what it found milder took `shrinkRuns` more. */
  readonly runs: number;
  readonly shrinkRuns: number;
  /** How much of the way from the clean run to a bound the nearest trial went. */
  readonly approach: number;
  /** The mildest failure, or else the nearest miss. */
  readonly varied: Varied;
  readonly text: string;
  /** The mildest failure, then one for each other bound that broke. */
  readonly findings: readonly Finding[];
  readonly ranges: readonly Range[];
  readonly criterion: string;
  readonly warnings: readonly string[];
}

export interface HuntTrial {
  readonly index: number;
  readonly shrinking: boolean;
  readonly varied: Varied;
  /** How much of the way from the clean run to a bound it went. */
  readonly approach: number;
  readonly failure: string | null;
}

/** A trial saved in full, and the clean run to set beside it. */
export interface OpenedTrial extends Opened {
  readonly cleanId: string;
}

const trial = { draft, criterion: huntChoices.shape.criterion, varied: z.record(z.string().max(200), z.number()) };

export const huntCalls = {
  /** The task `hunt`. Null if it was cancelled; the same call then resumes it. */
  'hunt.run': takes({ draft, choices: huntChoices }).gives<HuntResult | null>(),
  /** Given a finding's sentence, it refuses a run that passes this time. */
  'hunt.open': takes({ ...trial, failure: z.string().max(10_000).optional() }).gives<OpenedTrial>(),
  /** Writes a scenario that fails by itself. */
  'hunt.save': takes({ ...trial, description: z.string().max(10_000), file: fileToken }).gives(),
};

export interface HuntNotices {
  'hunt-trials': readonly HuntTrial[];
}
