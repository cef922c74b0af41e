/** The Compare tab's choices. */
import { create } from 'zustand';
import type { Alignment } from '../../core/analysis/alignment.ts';
import type { CompareOptions } from '../../core/analysis/compare.ts';
import type { Tolerances } from '../../core/analysis/tolerance.ts';
import { call } from '../service/call.ts';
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
