import { InputError } from '../../core/errors.ts';
import type { BridgeOptions } from '../../core/scenario/outside.ts';
import type { Settings } from '../../core/scenario/settings.ts';
import { deliveryOf, sourceOf } from '../../core/scenario/traits.ts';
import type { ParametersOf } from '../../protocol/api.ts';
import type { Draft, SessionStatus } from '../../protocol/session.ts';
import { tickets } from './order.ts';
import { Slice } from './slice.ts';
import type { View } from './view.ts';

export const FRESH_VIEW = { ghostId: null, parkedAt: null, zoom: null, selection: null };

/** A live run has no natural length, so it gets a long one and is stopped by hand. */
const LIVE = { controller: { kind: 'bridge' }, durationS: 3600, 'bridge.waitForController': true };

type Note = (runId: string) => void;

interface LaunchState {
  /** Resolves when the run that was last asked for is shown, or has failed to start. */
  readonly pending: Promise<unknown> | null;
}

/** Starting runs. Each becomes the active run. */
export class LaunchSlice extends Slice<LaunchState> {
  protected current: LaunchState = { pending: null };
  readonly #ticket = tickets();

  /**
   * Runs what is in the editors, with `settings` for this run alone. After an edit the cursor and the zoom stay, and the
   * run before remains as a ghost, unless the new one is to wait at step 0.
   */
  runDraft(settings: Settings = {}, paused = false): Promise<void> {
    const { draft, files, view } = this.workbench;
    const arrangement = draft.owns(view.state.runId) && !paused ? { ghostId: view.state.runId } : FRESH_VIEW;
    let note: Note;
    const begin = async (): Promise<SessionStatus> => {
      // A file may have changed since the last look at it.
      if (files.state.files.length > 0) await files.refresh();
      note = draft.expectRun();
      return this.#start(draft.state.draft, settings, paused);
    };
    return this.#show(begin(), arrangement, (runId) => note(runId));
  }

  /** Runs the draft for an outside controller, by the one way that is given. The draft stays as it is. */
  async runLive({ connect, port, relay }: Partial<BridgeOptions>, lockstep: boolean): Promise<void> {
    const { scenario } = await this.workbench.call('draft.check', { draft: this.workbench.draft.state.draft });
    if (!scenario) throw new Error('The scenario has a mistake. Mend it in the editor first.');
    return this.runDraft({
      ...(!sourceOf(scenario).live && LIVE),
      'bridge.connect': connect ?? null,
      'bridge.relay': relay ?? null,
      ...(port !== undefined && { 'bridge.port': port }),
      ...(lockstep !== deliveryOf(scenario).lockstep && { delivery: lockstep ? 'lockstep' : 'timed' }),
    });
  }

  /** Runs a saved run's text from the start, with changes. The draft stays as it is. */
  runAgain(runId: string, settings: Settings): Promise<void> {
    const begun = this.workbench.call('draft.ofRun', { runId }).then((text) => this.#start(text, settings, false));
    return this.#show(begun, { ghostId: runId }, this.#asKinOf(runId));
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
    this.workbench.draft.loadOverOpenFiles(draft);
    return this.runDraft();
  }

  /** The parent remains as a ghost. A cursor beyond the branch stays, so that the same step is seen under the change. */
  branch(branch: ParametersOf<'session.branch'>): Promise<void> {
    const { cursor } = this.workbench.view;
    const view = { ghostId: branch.runId, parkedAt: cursor > branch.step ? cursor : null };
    const begun = this.workbench.program.withSaved(() => this.workbench.call('session.branch', branch));
    return this.#show(begun, view, this.#asKinOf(branch.runId));
  }

  /** The active run keeps its ghost. */
  continue(runId: string, paused = false): Promise<void> {
    const { state } = this.workbench.view;
    const view = { ghostId: runId === state.runId ? state.ghostId : null, parkedAt: null };
    return this.#show(this.workbench.call('session.continue', { runId, paused }), view);
  }

  /** A run's setup afresh, paused at step 0. */
  reset(runId: string): Promise<void> {
    const { workbench } = this;
    const begin = async (): Promise<SessionStatus> =>
      runId === workbench.session.state.runId
        ? workbench.call('session.reset', {})
        : workbench.call('session.start', { draft: await workbench.call('draft.ofRun', { runId }), paused: true });
    return this.#show(begin(), { ghostId: null, parkedAt: null }, this.#asKinOf(runId));
  }

  /** Shows the run that a live controller has begun, or a later one if it begins another meanwhile. */
  async adopt(): Promise<void> {
    const { library, session, view } = this.workbench;
    while (this.state.pending) await this.state.pending;
    const { runId } = session.state;
    await library.refresh();
    if (runId !== session.state.runId) return this.adopt();
    if (runId === null || this.state.pending) return;
    this.#asKinOf(view.state.runId)?.(runId);
    view.arrange({ runId });
  }

  #start(draft: Draft, settings: Settings, paused: boolean): Promise<SessionStatus> {
    const start = { draft, settings, paused } as ParametersOf<'session.start'>;
    return this.workbench.program.withSaved(() => this.workbench.call('session.start', start));
  }

  /** A run that is made from one of the draft's runs is the draft's too. */
  #asKinOf(runId: string | null): Note | undefined {
    const { draft } = this.workbench;
    return draft.owns(runId) ? draft.expectRun(draft.state.base) : undefined;
  }

  #show(begun: Promise<SessionStatus>, view: Partial<View>, note?: Note): Promise<void> {
    const isNewest = this.#ticket();
    const shown = begun.then(async ({ runId }) => {
      await this.workbench.library.refresh();
      note?.(runId!);
      if (!isNewest()) return;
      this.workbench.view.arrange({ ...view, runId });
    });
    const pending: Promise<unknown> = shown
      .catch(() => undefined)
      .then(() => this.state.pending === pending && this.set({ pending: null }));
    this.set({ pending });
    return shown;
  }
}
