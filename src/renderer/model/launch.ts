import { InputError } from '../../core/errors.ts';
import type { ParametersOf } from '../../protocol/api.ts';
import type { Draft, SessionStatus } from '../../protocol/session.ts';
import { tickets } from './order.ts';
import { Slice } from './slice.ts';
import type { View } from './view.ts';

const FRESH_VIEW = { ghostId: null, parkedAt: null, zoom: null, selection: null };

interface LaunchState {
  /** Resolves when the run that was last asked for is shown, or has failed to start. */
  readonly pending: Promise<unknown> | null;
}

/** Starting runs. Each becomes the active run. */
export class LaunchSlice extends Slice<LaunchState> {
  protected current: LaunchState = { pending: null };
  readonly #ticket = tickets();

  /** Runs what is in the editors. After an edit the cursor and the zoom stay, and the run before remains as a ghost. */
  runDraft(): Promise<void> {
    const { draft, unrelated } = this.workbench.draft.state;
    const view = unrelated ? FRESH_VIEW : { ghostId: this.workbench.view.state.runId };
    return this.#show(this.workbench.call('session.start', { draft }), view, draft);
  }

  /** As `runDraft`, and a mistake in the draft is shown in its editor. */
  async runOrShowProblem(): Promise<void> {
    try {
      await this.runDraft();
    } catch (error) {
      if (error instanceof InputError) this.workbench.draft.showProblem(error.problems[0]);
      throw error;
    }
  }

  /** Loads a draft, such as an example, and runs it. */
  runAfresh(draft: Draft): Promise<void> {
    this.workbench.draft.loadOverOpenVehicle(draft);
    return this.runDraft();
  }

  /** The parent remains as a ghost. A cursor beyond the branch stays, so that the same step is seen under the change. */
  branch(branch: ParametersOf<'session.branch'>): Promise<void> {
    const { cursor } = this.workbench.view;
    const view = { ghostId: branch.runId, parkedAt: cursor > branch.step ? cursor : null };
    return this.#show(this.workbench.call('session.branch', branch), view, branch.draft);
  }

  continue(runId: string): Promise<void> {
    return this.#show(this.workbench.call('session.continue', { runId }), { ghostId: null, parkedAt: null });
  }

  /** A run's setup afresh, paused at step 0. */
  reset(runId: string): Promise<void> {
    const { workbench } = this;
    const begin = async (): Promise<SessionStatus> =>
      runId === workbench.session.state.runId
        ? workbench.call('session.reset', {})
        : workbench.call('session.start', { draft: await workbench.call('draft.ofRun', { runId }), paused: true });
    const { draft, ranAs } = workbench.draft.state;
    return this.#show(begin(), { ghostId: null, parkedAt: null }, ranAs === runId ? draft : undefined);
  }

  /** Shows the run that a live controller has begun, or a later one if it begins another meanwhile. */
  async adopt(): Promise<void> {
    const { library, session, view } = this.workbench;
    while (this.state.pending) await this.state.pending;
    const { runId } = session.state;
    await library.refresh();
    if (runId !== session.state.runId) return this.adopt();
    if (runId !== null && !this.state.pending) view.arrange({ runId });
  }

  #show(begun: Promise<SessionStatus>, view: Partial<View>, draft?: Draft): Promise<void> {
    const isNewest = this.#ticket();
    const shown = begun.then(async ({ runId }) => {
      await this.workbench.library.refresh();
      if (!isNewest()) return;
      this.workbench.draft.markRun(draft, runId);
      this.workbench.view.arrange({ ...view, runId });
    });
    const pending: Promise<unknown> = shown
      .catch(() => undefined)
      .then(() => this.state.pending === pending && this.set({ pending: null }));
    this.set({ pending });
    return shown;
  }
}
