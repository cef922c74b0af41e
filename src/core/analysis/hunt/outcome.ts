import { clamp } from '../../math/scalar.ts';
import { valueOf } from '../../measure/figures.ts';
import type { Summary } from '../../measure/summary.ts';
import { nearnessOf, verdictOf, type Expect, type Failure } from '../../measure/verdict.ts';
import type { Point } from './space.ts';

/** All that a hunt keeps of a run. */
export interface Outcome {
  /** The gravest first. Empty if it passed. */
  readonly failures: readonly (Failure & { readonly value: number | null })[];
  /** For each bound, by key: 1 at its limit, and more past it. */
  readonly nearness: Readonly<Record<string, number>>;
}

export interface Trial extends Outcome {
  readonly point: Point;
}

/** Runs some points, perhaps all at once, and answers in their order. */
export type Evaluate = (points: readonly Point[]) => Promise<Trial[]>;

/** A bound that was not measured is broken by any amount. This stands for that. */
export const FAR_PAST = 10;

export function outcomeOf(summary: Summary, expect: Expect): Outcome {
  const { failures } = verdictOf(summary, { expect, strict: true });
  return {
    failures: failures.map((failure) => ({ ...failure, value: failure.mishap ? null : valueOf(summary, failure.key) })),
    nearness: Object.fromEntries(
      nearnessOf(summary, { expect }).map(({ key, nearness }) => [key, Math.min(nearness, FAR_PAST)]),
    ),
  };
}

/** How much of the way from the clean run to each bound it went, the most first: 0 for none, and 1 at the bound. */
export function approachesOf({ nearness }: Outcome, clean: Outcome): [key: string, share: number][] {
  return Object.entries(nearness)
    .map(([key, now]): [string, number] => [key, (now - clean.nearness[key]) / (1 - clean.nearness[key]) || 0])
    .sort(([, a], [, b]) => b - a || 0);
}

/** The most of those. A run that failed in some other way has gone the whole way. */
export function approachOf(outcome: Outcome, clean: Outcome): number {
  const [[, share]] = approachesOf(outcome, clean);
  return clamp(share, outcome.failures.length > 0 ? 1 : 0, FAR_PAST);
}
