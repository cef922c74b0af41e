/** What if and the check of the baselines, which the menus can start while their tab is hidden. */
import { create } from 'zustand';
import type { PolicyOutcome } from '../../core/analysis/policies.ts';
import type { BaselineCheck } from '../../protocol/compare.ts';
import { call, onNotice } from '../service/call.ts';
import { useDraft } from '../state/draft.ts';
import { showPanel } from '../state/layout.ts';
import { refreshLibrary } from '../state/runs.ts';
import { runTask } from '../tasks/tasks.ts';
import { useCompare, type CompareState } from './compare-state.ts';

interface Trial {
  readonly runId: string | null;
  readonly outcomes: readonly PolicyOutcome[];
}

export const useTrial = create((): Trial => ({ runId: null, outcomes: [] }));
export const useChecks = create((): { checks: readonly BaselineCheck[] } => ({ checks: [] }));

// A verdict does not outlive the vehicle that it was reached with.
const forgetChecks = (): void => useChecks.setState({ checks: [] });
onNotice('file-changed', ({ file }) => file === useDraft.getState().draft.vehicleFile && forgetChecks());
useDraft.subscribe(
  ({ draft }, before) => ![null, before.draft.vehicleFile].includes(draft.vehicleFile) && forgetChecks(),
);

function show(mode: CompareState['mode']): void {
  useCompare.setState({ mode });
  showPanel('compare');
}

export function tryPolicies(runId: string): Promise<void> {
  show('what-if');
  return runTask('what-if', async () => {
    const outcomes = await call('compare.whatIf', { runId });
    await refreshLibrary();
    useTrial.setState({ runId, outcomes });
  });
}

export function checkBaselines(): Promise<void> {
  show('baselines');
  return runTask('baselines', async () => {
    forgetChecks();
    const checks = await call('baselines.check', { vehicleFile: useDraft.getState().draft.vehicleFile });
    await refreshLibrary();
    useChecks.setState({ checks });
  });
}
