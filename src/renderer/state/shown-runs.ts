/** The runs that the charts and the map draw, and how each is drawn. */
import { useMemo } from 'react';
import type { Delivery } from '../../core/scenario/schema.ts';
import type { RunInfo } from '../../protocol/library.ts';
import { ownStyle, stylesTogether, type LineStyle } from './line-style.ts';
import { runLabel, useLibrary } from './runs.ts';
import { useDerived, useView } from './view.ts';

export interface ShownRun extends LineStyle {
  readonly id: string;
  readonly name: string;
  readonly number: number;
  /** Its name and number. */
  readonly label: string;
  readonly stepHz: number;
  readonly delivery: Delivery;
  /** The ghost is drawn at GHOST_OPACITY. */
  readonly role: 'active' | 'overlay' | 'ghost';
}

export const GHOST_OPACITY = 0.7;

function shownRunsNow(): ShownRun[] {
  const { runId, overlayIds, ghostId } = useView.getState();
  const { byId } = useLibrary.getState();
  const roleOf = (id: string): ShownRun['role'] =>
    id === runId ? 'active' : overlayIds.includes(id) ? 'overlay' : 'ghost';
  const runs = [...new Set([runId, ...overlayIds, ghostId])]
    .flatMap((id) => byId.get(id ?? '') ?? [])
    .sort((a, b) => Number(b.id === runId) - Number(a.id === runId) || a.number - b.number);
  const styles = stylesTogether(runs);
  return runs.map((run, index) => ({
    id: run.id,
    name: run.name,
    number: run.number,
    label: runLabel(run),
    stepHz: run.summary.stepHz,
    delivery: run.summary.delivery,
    role: roleOf(run.id),
    ...styles[index],
  }));
}

/** The active run, then the others by age. The array stays the same while they grow. */
export function useShownRuns(): readonly ShownRun[] {
  const json = useDerived(() => JSON.stringify(shownRunsNow()));
  return useMemo(() => JSON.parse(json) as ShownRun[], [json]);
}

/** How a run is drawn if it is shown, and otherwise its own style. */
export function useRunStyle(run: RunInfo): LineStyle {
  return useShownRuns().find(({ id }) => id === run.id) ?? ownStyle(run);
}

/** The step of another run that lies at the same time as a step of the active one. */
export function stepIn(run: ShownRun, step: number, activeStepHz: number): number {
  return Math.round((step * run.stepHz) / activeStepHz);
}
