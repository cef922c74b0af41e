/** What the user is looking at. Every panel follows the one cursor and the one range, in steps of the active run. */
import { useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { clamp, MIN_SPAN_STEPS, placeRange, revealStep, type StepRange } from './range.ts';
import { headOf, isOpenEnded, useLibrary, useSession } from './runs.ts';

export interface View {
  /** The active run. */
  readonly runId: string | null;
  /** The ticked runs, which may include the active one. */
  readonly overlayIds: readonly string[];
  /** The run before the last re-run or branch, drawn faintly. */
  readonly ghostId: string | null;
  /** Where the user put the cursor. Null rides on the head. Read it through `useCursor`. */
  readonly parkedAt: number | null;
  /** Null shows everything. Read it through `useRange`. */
  readonly zoom: StepRange | null;
  /** A zoomed range slides to keep the cursor in sight. */
  readonly follow: boolean;
  /** The range that statistics and exports cover. */
  readonly selection: StepRange | null;
}

export const useView = create((): View => ({
  runId: null,
  overlayIds: [],
  ghostId: null,
  parkedAt: null,
  zoom: null,
  follow: true,
  selection: null,
}));

const DEFAULT_STEP_HZ = 120;
/** The axis of a long run that is under way grows by doubling from this many steps. */
const FIRST_EXTENT_STEPS = 7200;

function subscribe(listener: () => void): () => void {
  const stops = [useView, useSession, useLibrary].map((store) => store.subscribe(listener));
  return () => stops.forEach((stop) => stop());
}

/** A primitive worked out from the view, the session and the library. The component renders only when it changes. */
export function useDerived<Value extends number | string | boolean | null>(read: () => Value): Value {
  return useSyncExternalStore(subscribe, read);
}

export function cursorNow(): number {
  const { runId, parkedAt } = useView.getState();
  return Math.min(parkedAt ?? Infinity, headOf(runId));
}

export function stepHzNow(): number {
  return useLibrary.getState().byId.get(useView.getState().runId ?? '')?.summary.stepHz ?? DEFAULT_STEP_HZ;
}

/** The steps that the shown runs cover. */
export function extentNow(): number {
  const { runId, overlayIds, ghostId } = useView.getState();
  const { byId } = useLibrary.getState();
  let extent = Math.max(MIN_SPAN_STEPS, headOf(runId));
  if (isOpenEnded(runId)) {
    const doublings = Math.max(0, Math.ceil(Math.log2(extent / FIRST_EXTENT_STEPS)));
    extent = clamp(useSession.getState().totalSteps, extent, FIRST_EXTENT_STEPS * 2 ** doublings);
  }
  for (const id of [...overlayIds, ghostId]) {
    const summary = byId.get(id ?? '')?.summary;
    if (summary) extent = Math.max(extent, Math.ceil((summary.steps * stepHzNow()) / summary.stepHz));
  }
  return extent;
}

export function rangeNow(): StepRange {
  const { zoom } = useView.getState();
  return zoom ? placeRange(zoom.from, zoom.to - zoom.from, extentNow()) : { from: 0, to: extentNow() };
}

export function useActiveRunId(): string | null {
  return useView((view) => view.runId);
}

/** The step that is being viewed. It is never past the head. */
export function useCursor(): number {
  return useDerived(cursorNow);
}

export function useHead(runId: string | null): number {
  return useDerived(() => headOf(runId));
}

export function useStepHz(): number {
  return useDerived(stepHzNow);
}

/** The visible range. The object changes only when its ends do. */
export function useRange(): StepRange {
  return useSyncExternalStore(subscribe, useShallow<void, StepRange>(rangeNow));
}

/** A query's `version`: it changes when the runs gain data at or before step `upTo`, or end. */
export function useRunVersion(runIds: string | null | readonly string[], upTo = Infinity): string {
  return useDerived(() =>
    [runIds]
      .flat()
      .map((id) => `${Math.min(headOf(id), upTo)}${isOpenEnded(id) ? '+' : ''}`)
      .join(),
  );
}

/** Makes a run the active one. The cursor and the zoom stay as they are, unless `step` is given. */
export function openRun(runId: string, step?: number): void {
  if (runId !== useView.getState().runId) useView.setState({ runId, ghostId: null });
  if (step !== undefined) jumpTo(step);
}

/** Moves the cursor. At the head it rides along as the run grows. */
export function seek(step: number): void {
  const head = headOf(useView.getState().runId);
  useView.setState({ parkedAt: step >= head ? null : Math.max(0, Math.round(step)) });
}

/** Moves the cursor, and brings it into sight even with Follow off. */
export function jumpTo(step: number): void {
  seek(step);
  revealCursor();
}

export function revealCursor(): void {
  if (!useView.getState().zoom) return;
  const range = rangeNow();
  const revealed = revealStep(range, cursorNow(), extentNow());
  if (revealed.from !== range.from) setRange(revealed);
}

/** Null shows everything. */
export function setRange(range: StepRange | null): void {
  const extent = extentNow();
  const span = range ? range.to - range.from : extent;
  useView.setState({ zoom: range && span < extent ? placeRange(range.from, span, extent) : null });
}

export function setOverlay(runId: string, shown: boolean): void {
  useView.setState(({ overlayIds }) => ({
    overlayIds: [...overlayIds.filter((id) => id !== runId), ...(shown ? [runId] : [])],
  }));
}

let followedStep = 0;
subscribe(() => {
  if (cursorNow() === followedStep) return;
  followedStep = cursorNow();
  const { follow, parkedAt } = useView.getState();
  // A re-run that has not yet reached the parked cursor leaves the range where the user had it.
  if (follow && (parkedAt ?? followedStep) === followedStep) revealCursor();
});
