import { messageOf } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { listed } from '../../core/wording.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import type { ParametersOf } from '../../protocol/api.ts';
import type { ImportedLog, LogInspection, LogQuestion } from '../../protocol/logs.ts';
import { FRESH_VIEW } from './launch.ts';
import { Slice } from './slice.ts';

interface LogState {
  readonly file: FileGrant | null;
  /** The answers given so far. */
  readonly options: LogOptions;
  readonly inspection: LogInspection | null;
  /** The run that was made of it. */
  readonly imported: ImportedLog | null;
  readonly stream: string | null;
  /** What is being asked, and the work to take up again with the answer. */
  readonly asked: { readonly question: LogQuestion; readonly resume: () => Promise<void> } | null;
  readonly busy: boolean;
  /** How far the reading has come. Null while nothing is being read. */
  readonly percent: number | null;
  readonly error: string | null;
}

const CLOSED: LogState = {
  file: null,
  options: {},
  inspection: null,
  imported: null,
  stream: null,
  asked: null,
  busy: false,
  percent: null,
  error: null,
};

/** The log that is open, which outlasts its tab. */
export class LogSlice extends Slice<LogState> {
  protected current = CLOSED;
  #turn = 0;

  override connect(): void {
    this.workbench.platform.service.on('log-percent', (percent) => this.state.busy && this.set({ percent }));
  }

  /** Stops the reading. What is known of the log by then stays. */
  async cancel(): Promise<void> {
    this.#turn++;
    this.set(this.state.inspection ? { busy: false, percent: null } : CLOSED);
    await this.workbench.call('logs.cancel', {});
  }

  open(file: FileGrant): Promise<void> {
    this.set({ ...CLOSED, file });
    return this.#work(
      (token, options) => this.workbench.call('logs.inspect', { file: token, options }),
      async (inspection) => {
        const { streams } = inspection;
        this.set({ inspection, stream: (streams.find(({ count }) => count > 1) ?? streams[0]).name });
        // Several streams of no known kind, such as CAN ids, have timing and nothing to chart.
        if (streams.length === 1 || streams.some(({ role }) => role !== 'other')) await this.#import();
      },
    );
  }

  /** Makes the run again with another mapping. A mistake in that is thrown, for its dialog to show. */
  async remap(map: string[]): Promise<void> {
    const { file, options } = this.state;
    const turn = ++this.#turn;
    this.set({ busy: true, percent: null, asked: null });
    try {
      const answer = await this.workbench.call('logs.import', { file: file!.token, options, map });
      if (turn !== this.#turn) return;
      if ('result' in answer) await this.#show(answer.result);
      else this.set({ asked: { question: answer.question, resume: () => this.#import(map) } });
    } catch (error) {
      if (turn === this.#turn) throw error;
    } finally {
      if (turn === this.#turn) this.set({ busy: false, percent: null });
    }
  }

  /**
   * Simulates a measured run's commands, and lays the result over it. By default that is for the selection, or else from the
   * cursor, or for all of it if the cursor is at its end. The vehicle is that of the scenario in the editors.
   */
  async replay(runId: string, range?: { from: number; to?: number }): Promise<void> {
    const { workbench } = this;
    const { view, draft, fit, files, library, layout } = workbench;
    range ??= view.state.selection ?? { from: view.cursor < view.head ? view.cursor : 0 };
    const { vehicleFile } = draft.state.draft;
    // A fitted file already holds the parameters that were given to its fit.
    const known = fit.knownOf(runId).filter(([key]) => vehicleFile === null || !key.startsWith('polaris.'));
    const settings = Object.fromEntries(known) as ParametersOf<'logs.replay'>['settings'];
    workbench.toast('Replaying the log…', { topic: 'replay' });
    const begun = await workbench.call('logs.replay', { runId, ...range, vehicleFile, settings });
    await workbench.call('library.finish', { runId: begun.runId });
    await library.refresh();
    view.arrange({ ...FRESH_VIEW, runId: begun.runId, overlayIds: [begun.measuredId] });
    layout.showPanel('charts');
    const given = [files.file(vehicleFile)?.name ?? [], ...known.map((setting) => setting.join('='))].flat();
    workbench.toast(`The replay${given.length > 0 ? `, with ${listed(given)},` : ''} is laid over the log.`, {
      topic: 'replay',
    });
    for (const { message } of begun.warnings) workbench.toast(message, { tone: 'warning' });
  }

  #import(map?: string[]): Promise<void> {
    return this.#work(
      (file, options) => this.workbench.call('logs.import', { file, options, map }),
      (imported) => this.#show(imported),
    );
  }

  async #show(imported: ImportedLog): Promise<void> {
    const { library, view } = this.workbench;
    this.set({ imported, error: null });
    await library.refresh();
    view.arrange({ ...FRESH_VIEW, runId: imported.runId });
  }

  chooseStream(stream: string): void {
    this.set({ stream });
  }

  async answer(choice: string): Promise<void> {
    const { asked, options } = this.state;
    if (!asked) return;
    this.set({ options: { ...options, [asked.question.option]: choice } });
    await asked.resume();
  }

  /** Runs the log's commands or, given a stream, a built-in controller with its timing. */
  run(stream?: string): Promise<void> {
    const { workbench } = this;
    return this.#work(
      (file, options) =>
        workbench.call('logs.draft', { file, options: stream === undefined ? options : { ...options, stream } }),
      async (draft) => {
        await workbench.launch.runAfresh(draft);
        workbench.layout.showPanel('commands');
      },
    );
  }

  /** Does one piece of work on the open log. If another has begun since, its outcome is dropped. */
  async #work<Result>(
    ask: (file: string, options: LogOptions) => Promise<{ question: LogQuestion } | { result: Result }>,
    finish: (result: Result) => void | Promise<void>,
  ): Promise<void> {
    const { file, options } = this.state;
    if (!file) return;
    const turn = ++this.#turn;
    this.set({ busy: true, percent: null, asked: null, error: null });
    try {
      const answer = await ask(file.token, options);
      if (turn !== this.#turn) return;
      if ('result' in answer) await finish(answer.result);
      else this.set({ asked: { question: answer.question, resume: () => this.#work(ask, finish) } });
    } catch (error) {
      if (turn === this.#turn) this.set({ error: messageOf(error) });
    }
    if (turn === this.#turn) this.set({ busy: false, percent: null });
  }
}
