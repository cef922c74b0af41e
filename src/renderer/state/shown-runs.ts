/** The runs that the charts and the map draw, and how each is drawn. */
import { useMemo } from 'react';
import type { Delivery } from '../../core/scenario/schema.ts';
import { DASH_SLOTS, type RunInfo } from '../../protocol/library.ts';
import { runLabel, useLibrary } from './runs.ts';
import { useDerived, useView } from './view.ts';

export interface LineStyle {
  /** A CSS colour. On a canvas, pass it through `resolveColor`. */
  readonly color: string;
  /** Lengths of dashes and gaps, in pixels. Empty is solid. */
  readonly dash: readonly number[];
}

export interface ShownRun extends LineStyle {
  readonly id: string;
  readonly label: string;
  readonly stepHz: number;
  readonly delivery: Delivery;
  /** The ghost is drawn at GHOST_OPACITY. */
  readonly role: 'active' | 'overlay' | 'ghost';
}

export const GHOST_OPACITY = 0.55;

const DASHES = [
  [7, 3],
  [2, 2],
  [9, 3, 2, 3],
  [4, 4],
  [13, 3],
  [1, 4],
  [7, 2, 2, 2, 2, 2],
];

/** A run keeps its colour and its dashes for life. The one that the others are read against is `solid`. */
export function runStyle({ colour, number }: RunInfo, solid = false): LineStyle {
  return { color: `var(--series-${colour})`, dash: solid ? [] : DASHES[number % DASH_SLOTS] };
}

function shownRunsNow(): ShownRun[] {
  const { runId, overlayIds, ghostId } = useView.getState();
  const { byId } = useLibrary.getState();
  const roleOf = (id: string): ShownRun['role'] =>
    id === runId ? 'active' : overlayIds.includes(id) ? 'overlay' : 'ghost';
  return [...new Set([runId, ...overlayIds, ghostId])]
    .flatMap((id) => byId.get(id ?? '') ?? [])
    .sort((a, b) => Number(b.id === runId) - Number(a.id === runId) || a.number - b.number)
    .map((run) => ({
      id: run.id,
      label: runLabel(run),
      stepHz: run.summary.stepHz,
      delivery: run.summary.delivery,
      role: roleOf(run.id),
      ...runStyle(run, run.id === runId),
    }));
}

/** The active run, then the others by age. The array stays the same while they grow. */
export function useShownRuns(): readonly ShownRun[] {
  const json = useDerived(() => JSON.stringify(shownRunsNow()));
  return useMemo(() => JSON.parse(json) as ShownRun[], [json]);
}

/** The step of another run that lies at the same time as a step of the active one. */
export function stepIn(run: ShownRun, step: number, activeStepHz: number): number {
  return Math.round((step * run.stepHz) / activeStepHz);
}
