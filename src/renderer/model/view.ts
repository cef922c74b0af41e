import type { RunInfo } from '../../protocol/library.ts';
import { clamp, MIN_SPAN_STEPS, placeRange, revealStep, type StepRange } from './range.ts';
import { Slice } from './slice.ts';

export interface View {
  /** The active run. */
  readonly runId: string | null;
  /** The ticked runs, which may include the active one. */
  readonly overlayIds: readonly string[];
  /** The run before the last re-run or branch, drawn faintly. */
  readonly ghostId: string | null;
  /** Where the user put the cursor. Null rides on the head. Read it through `cursor`. */
  readonly parkedAt: number | null;
  /** Null shows everything. Read it through `range`. */
  readonly zoom: StepRange | null;
  /** A zoomed range slides to keep the cursor in sight. */
  readonly follow: boolean;
  /** The range that statistics and exports cover. */
  readonly selection: StepRange | null;
}

const DEFAULT_STEP_HZ = 120;
/** The axis of a long run that is under way grows by doubling from this many steps. */
const FIRST_EXTENT_STEPS = 7200;

/** What the user is looking at. Every panel follows the one cursor and the one range, in steps of the active run. */
export class ViewSlice extends Slice<View> {
  protected current: View = {
    runId: null,
    overlayIds: [],
    ghostId: null,
    parkedAt: null,
    zoom: null,
    follow: true,
    selection: null,
  };

  override connect(): void {
    let followed = 0;
    this.workbench.subscribe(() => {
      if (this.cursor === followed) return;
      followed = this.cursor;
      const { follow, parkedAt } = this.state;
      // A re-run that has not yet reached the parked cursor leaves the range where the user had it.
      if (follow && (parkedAt ?? followed) === followed) this.#revealCursor();
    });
  }

  /** The active run's last saved step. */
  get head(): number {
    return this.workbench.session.headOf(this.state.runId);
  }

  /** Whether the session can still add steps to the active run. */
  get isOpenEnded(): boolean {
    return this.workbench.session.isOpenEnded(this.state.runId);
  }

  /** The step that is being viewed. It is never past the head. */
  get cursor(): number {
    return Math.min(this.state.parkedAt ?? Infinity, this.head);
  }

  get stepHz(): number {
    return this.workbench.library.run(this.state.runId)?.summary.stepHz ?? DEFAULT_STEP_HZ;
  }

  /** The active run, the ticked ones and the ghost, in that order, less any that the library lacks. */
  get shown(): RunInfo[] {
    const { runId, overlayIds, ghostId } = this.state;
    return [...new Set([runId, ...overlayIds, ghostId])].flatMap((id) => this.workbench.library.run(id) ?? []);
  }

  /** The steps that the shown runs cover. */
  get extent(): number {
    let extent = Math.max(MIN_SPAN_STEPS, this.head);
    const run = this.workbench.library.run(this.state.runId);
    if (this.isOpenEnded || run?.paused) {
      const { totalSteps } = this.isOpenEnded ? this.workbench.session.state : run!;
      const doublings = Math.max(0, Math.ceil(Math.log2(extent / FIRST_EXTENT_STEPS)));
      extent = clamp(totalSteps, extent, FIRST_EXTENT_STEPS * 2 ** doublings);
    }
    return Math.max(
      extent,
      ...this.shown.map(({ summary }) => Math.ceil((summary.steps * this.stepHz) / summary.stepHz)),
    );
  }

  /** The visible range. */
  get range(): StepRange {
    const { zoom } = this.state;
    return zoom ? placeRange(zoom.from, zoom.to - zoom.from, this.extent) : { from: 0, to: this.extent };
  }

  /** Makes a run the active one. The cursor and the zoom stay as they are, unless `step` is given. */
  openRun(runId: string, step?: number): void {
    if (runId !== this.state.runId) this.set({ runId, ghostId: null });
    if (step !== undefined) this.jumpTo(step);
  }

  /** Changes the active run and what is shown with it in one move, so that no panel sees half of it. */
  arrange(view: Pick<View, 'runId'> & Partial<View>): void {
    this.set(view);
  }

  setOverlay(runId: string, shown: boolean): void {
    this.set({ overlayIds: [...this.state.overlayIds.filter((id) => id !== runId), ...(shown ? [runId] : [])] });
  }

  clearOverlays(): void {
    this.set({ overlayIds: [] });
  }

  dismissGhost(runId: string): void {
    if (this.state.ghostId === runId) this.set({ ghostId: null });
  }

  /** The newest run takes the place of an active one that is gone. */
  forgetDeletedRuns(): void {
    const { runs, byId } = this.workbench.library.state;
    const { runId, overlayIds } = this.state;
    if (runs === null) return;
    if (!overlayIds.every((id) => byId.has(id))) this.set({ overlayIds: overlayIds.filter((id) => byId.has(id)) });
    if (runId !== null && byId.has(runId)) return;
    if (runs.length > 0) this.openRun(runs[0].id);
    else if (runId !== null) this.set({ runId: null });
  }

  /** Moves the cursor. At the head it rides along as the run grows. */
  seek(step: number): void {
    this.set({ parkedAt: step >= this.head ? null : Math.max(0, Math.round(step)) });
  }

  /** Moves the cursor, and brings it into sight even with Follow off. */
  jumpTo(step: number): void {
    this.seek(step);
    this.#revealCursor();
  }

  toggleFollow(): void {
    this.set({ follow: !this.state.follow });
    if (this.state.follow) this.#revealCursor();
  }

  /** Null shows everything. */
  setRange(range: StepRange | null): void {
    const { extent } = this;
    const span = range ? range.to - range.from : extent;
    this.set({ zoom: range && span < extent ? placeRange(range.from, span, extent) : null });
  }

  panTo(from: number): void {
    const { range } = this;
    if (Math.round(from) === range.from || !this.state.zoom) return;
    // Following a moving cursor would undo the pan at once.
    if (this.workbench.transport.isPlaying) this.set({ follow: false });
    this.setRange({ from, to: from + range.to - range.from });
  }

  setSelection(selection: StepRange | null): void {
    this.set({ selection });
  }

  /** Selects a range, and shows its statistics. */
  select(selection: StepRange): void {
    this.set({ selection });
    this.workbench.layout.showPanel('statistics');
  }

  #revealCursor(): void {
    if (!this.state.zoom) return;
    const { range } = this;
    const revealed = revealStep(range, this.cursor, this.extent);
    if (revealed.from !== range.from) this.setRange(revealed);
  }
}
