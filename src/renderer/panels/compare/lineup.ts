/** Which of the shown runs is the baseline, and which are compared with it. */
import { useMemo } from 'react';
import { MAX_COMPARED_RUNS, type RunLabel } from '../../../protocol/compare.ts';
import { useShownRuns } from '../../hooks/runs.ts';
import { useSlice } from '../../hooks/workbench.ts';
import type { ShownRun } from '../../model/shown-runs.ts';

export interface Lineup {
  readonly baseline: ShownRun | undefined;
  readonly runs: readonly ShownRun[];
  /** Shown runs beyond the limit. */
  readonly leftOut: number;
}

/** The baseline is the chosen run, or else a pinned one, or else the oldest: never the one that was ticked first. */
export function useLineup(): Lineup {
  const shown = useShownRuns();
  const chosenId = useSlice('compare', (state) => state.baselineId);
  const baselineId = useSlice('library', ({ runs }) => {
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

export function styleOf({ baseline, runs }: Lineup, { id }: RunLabel): ShownRun | undefined {
  return id === baseline?.id ? baseline : runs.find((run) => run.id === id);
}
