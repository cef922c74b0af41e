/** What is typed and chosen in the Sweep tab. */
import { create } from 'zustand';
import type { Grouping } from '../../core/analysis/sweep-table.ts';
import type { Margin, Opened } from '../../protocol/sweep.ts';
import type { Draft } from '../../protocol/session.ts';
import { call } from '../service/call.ts';
import { holdDraft } from '../state/draft.ts';
import { showPanel } from '../state/layout.ts';
import { refreshLibrary } from '../state/runs.ts';
import { openRun } from '../state/view.ts';
import { runTask } from '../tasks/tasks.ts';
import { toast } from '../ui/index.ts';

export interface SweepState {
  readonly mode: 'sweep' | 'margin';
  readonly axes: readonly { readonly key: string; readonly values: string }[];
  readonly seeds: string;
  /** Null shows the newest. */
  readonly sweepId: string | null;
  readonly grouping: Grouping;
  /** The chosen metric of each plot. Null leaves the choice to the plot. */
  readonly metricKeys: readonly (string | null)[];
  readonly interval: { readonly key: string; readonly low: string; readonly high: string };
  /** With the draft that it was found for. */
  readonly margin: (Margin & { readonly draft: Draft }) | null;
  /** The run that was last asked for, while it is being simulated in full. */
  readonly opening: Promise<Opened> | null;
}

export const useSweep = create((): SweepState => ({
  mode: 'sweep',
  axes: [{ key: '', values: '' }],
  seeds: '1',
  sweepId: null,
  grouping: 'mean',
  metricKeys: [null, null],
  interval: { key: '', low: '', high: '' },
  margin: null,
  opening: null,
}));

/** Shows the sweep that `find` gives, and runs whatever it lacks. */
export function runSweep(find: () => Promise<{ id: string }>): Promise<void> {
  return runTask('sweep', async () => {
    const { id: sweepId } = await find();
    useSweep.setState({ sweepId });
    await call('sweep.run', { sweepId });
  });
}

/** Makes a run that is being saved the active one, at its worst step. The tab stays, so more can be opened. */
export async function showRun(opening: Promise<Opened>): Promise<void> {
  const isWanted = (): boolean => useSweep.getState().opening === opening;
  useSweep.setState({ opening });
  try {
    const { runId, step } = await opening;
    await refreshLibrary();
    if (!isWanted()) return;
    // The editors would otherwise take on this run's values, and the next sweep would start from those.
    holdDraft();
    openRun(runId, step);
    toast('The run is saved, and open at its worst step.', {
      action: { label: 'Show commands', run: () => showPanel('commands') },
    });
  } finally {
    if (isWanted()) useSweep.setState({ opening: null });
  }
}
