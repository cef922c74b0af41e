/** What most panels want to know about the runs and the cursor. */
import { useMemo } from 'react';
import type { Channel } from '../../core/kernel/channel.ts';
import type { TaskKind } from '../../protocol/compare.ts';
import type { Bookmark, RunInfo } from '../../protocol/library.ts';
import type { Amendment, Draft, DraftCheck } from '../../protocol/session.ts';
import { ownStyle, type LineStyle } from '../model/line-style.ts';
import type { StepRange } from '../model/range.ts';
import { shownRuns, type ShownRun } from '../model/shown-runs.ts';
import type { TaskState } from '../model/tasks.ts';
import { useLoad, useQuery, type Query } from './use-query.ts';
import { call, useSlice, useWorkbench } from './workbench.ts';

export function useActiveRunId(): string | null {
  return useSlice('view', (view) => view.runId);
}

export function useRun(runId: string | null): RunInfo | undefined {
  return useWorkbench(({ library }) => library.run(runId));
}

/** Unlike the run itself, this stays the same while it plays. */
export function useIsMeasured(runId: string | null): boolean {
  return useWorkbench(({ library }) => library.run(runId)?.summary.source === 'log');
}

export function useCursor(): number {
  return useWorkbench(({ view }) => view.cursor);
}

export function useHead(runId: string | null): number {
  return useWorkbench(({ session }) => session.headOf(runId));
}

export function useStepHz(): number {
  return useWorkbench(({ view }) => view.stepHz);
}

/** The visible range. The object changes only when its ends do. */
export function useRange(): StepRange {
  return useWorkbench(({ view }) => view.range);
}

/** A query's `version`: it changes when the runs gain data at or before step `upTo`, or end. */
export function useRunVersion(runIds: string | null | readonly string[], upTo = Infinity): string {
  return useWorkbench(({ session }) =>
    [runIds]
      .flat()
      .map((id) => `${Math.min(session.headOf(id), upTo)}${session.isOpenEnded(id) ? '+' : ''}`)
      .join(),
  );
}

/** The active run, then the others by age. The array stays the same while they grow. */
export function useShownRuns(): readonly ShownRun[] {
  const json = useWorkbench(({ view }) => JSON.stringify(shownRuns(view)));
  return useMemo(() => JSON.parse(json) as ShownRun[], [json]);
}

/** How a run is drawn if it is shown, and otherwise its own style. */
export function useRunStyle(run: RunInfo): LineStyle {
  return useShownRuns().find(({ id }) => id === run.id) ?? ownStyle(run);
}

/** Every signal that some shown run has, by key. It grows when a run gains one. */
export function useChannels(): ReadonlyMap<string, Channel> {
  return useSlice('signals', ({ byKey }) => byKey);
}

export interface Applied extends DraftCheck {
  readonly draft: Draft;
  readonly amendments: readonly Amendment[];
}

/** The active run's text and values, after any branch. */
export function useApplied(): Applied | undefined {
  const runId = useActiveRunId();
  const load = async (): Promise<Applied> => {
    const run = { runId: runId! };
    const [draft, amendments] = await Promise.all([call('draft.ofRun', run), call('draft.amendments', run)]);
    return { draft, amendments, ...(await call('draft.check', { draft })) };
  };
  return useLoad(runId, load, { subject: runId ?? '' }).data;
}

export function useBookmarks(runId: string): Query<Bookmark[]> {
  return useQuery('bookmarks.list', { runId }, { version: useSlice('library', ({ version }) => version) });
}

export function useTask(task: TaskKind): TaskState {
  return useWorkbench(({ tasks }) => tasks.of(task));
}
