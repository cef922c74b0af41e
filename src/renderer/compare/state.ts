/** The Compare tab's choices, and the runs that they select. */
import { useMemo } from 'react';
import { create } from 'zustand';
import type { Alignment, Anchor } from '../../core/analysis/alignment.ts';
import type { CompareOptions } from '../../core/analysis/compare.ts';
import type { Tolerances } from '../../core/analysis/tolerance.ts';
import { MAX_COMPARED_RUNS, type RunComparison, type RunLabel } from '../../protocol/compare.ts';
import { call } from '../service/call.ts';
import { useLibrary } from '../state/runs.ts';
import { useShownRuns, type ShownRun } from '../state/shown-runs.ts';
import { useView } from '../state/view.ts';

export interface CompareState {
  readonly mode: 'runs' | 'what-if' | 'baselines';
  readonly detail: 'metrics' | 'channels' | 'inputs';
  /** These three are wishes. Each gives way to a default while it is not among what is shown. */
  readonly baselineId: string | null;
  readonly focusId: string | null;
  readonly channel: string | null;
  readonly alignment: Alignment;
  readonly overlapOnly: boolean;
  /** Null until they are read from the store. */
  readonly tolerances: Tolerances | null;
}

export const useCompare = create((): CompareState => ({
  mode: 'runs',
  detail: 'metrics',
  baselineId: null,
  focusId: null,
  channel: null,
  alignment: { by: 'step' },
  overlapOnly: false,
  tolerances: null,
}));

export async function loadTolerances(): Promise<void> {
  useCompare.setState({ tolerances: await call('compare.tolerances', {}) });
}

export async function saveTolerances(tolerances: Tolerances): Promise<void> {
  useCompare.setState({ tolerances });
  await call('compare.saveTolerances', { tolerances });
}

export function useOptions(): CompareOptions | null {
  const { alignment, overlapOnly, tolerances } = useCompare();
  return tolerances && { alignment, overlapOnly, tolerances };
}

/** Shows just these runs, step for step, with the first of them active. */
export function compareWith(baselineId: string, runIds: readonly string[]): void {
  useView.setState({ runId: runIds[0], overlayIds: [baselineId, ...runIds], ghostId: null });
  const choices = { baselineId, focusId: runIds[0], channel: null, overlapOnly: false };
  useCompare.setState({ mode: 'runs', alignment: { by: 'step' }, ...choices });
}

export interface Lineup {
  readonly baseline: ShownRun | undefined;
  readonly runs: readonly ShownRun[];
  /** Shown runs beyond the limit. */
  readonly leftOut: number;
}

/** The baseline is the chosen run, or else a pinned one, or else the oldest: never the one that was ticked first. */
export function useLineup(): Lineup {
  const shown = useShownRuns();
  const chosenId = useCompare((state) => state.baselineId);
  const baselineId = useLibrary(({ runs }) => {
    const oldestFirst = (runs ?? []).filter((run) => shown.some(({ id }) => id === run.id)).toReversed();
    return (oldestFirst.find(({ id }) => id === chosenId) ?? oldestFirst.find(({ pinned }) => pinned) ?? oldestFirst[0])
      ?.id;
  });
  return useMemo(() => {
    const others = shown.filter(({ id }) => id !== baselineId);
    const runs = others.slice(0, MAX_COMPARED_RUNS);
    return { baseline: shown.find(({ id }) => id === baselineId), runs, leftOut: others.length - runs.length };
  }, [shown, baselineId]);
}

/** The cursor counts the active run's steps, and a comparison the baseline's. */
export interface StepMap {
  toBaseline(activeStep: number): number;
  toActive(baselineStep: number): number;
}

export function stepMapOf(comparisons: readonly RunComparison[], activeId: string | null): StepMap {
  const active = comparisons.find(({ run }) => run.id === activeId);
  const { baselineStep, runStep }: Omit<Anchor, 'offsetS'> = active?.anchor ?? { baselineStep: 0, runStep: 0 };
  const ratio = active ? active.run.stepHz / active.baseline.stepHz : 1;
  return {
    toBaseline: (step) => baselineStep + (step - runStep) / ratio,
    toActive: (step) => Math.round(runStep + (step - baselineStep) * ratio),
  };
}

export function styleOf({ baseline, runs }: Lineup, { id }: RunLabel): ShownRun | undefined {
  return id === baseline?.id ? baseline : runs.find((run) => run.id === id);
}
