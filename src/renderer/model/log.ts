import { messageOf } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import type { LogInspection, LogQuestion } from '../../protocol/logs.ts';
import { Slice } from './slice.ts';

interface LogState {
  readonly file: FileGrant | null;
  /** The answers given so far. */
  readonly options: LogOptions;
  readonly inspection: LogInspection | null;
  readonly stream: string | null;
  /** What is being asked, and the work to take up again with the answer. */
  readonly asked: { readonly question: LogQuestion; readonly resume: () => Promise<void> } | null;
  readonly busy: boolean;
  readonly error: string | null;
}

const CLOSED: LogState = {
  file: null,
  options: {},
  inspection: null,
  stream: null,
  asked: null,
  busy: false,
  error: null,
};

/** The log that is open, which outlasts its tab. */
export class LogSlice extends Slice<LogState> {
  protected current = CLOSED;
  #turn = 0;

  open(file: FileGrant): Promise<void> {
    this.set({ ...CLOSED, file });
    return this.#work(
      (token, options) => this.workbench.call('logs.inspect', { file: token, options }),
      (inspection) => {
        const first = inspection.streams.find(({ count }) => count > 1) ?? inspection.streams[0];
        this.set({ inspection, stream: first.name });
      },
    );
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
    this.set({ busy: true, asked: null, error: null });
    try {
      const answer = await ask(file.token, options);
      if (turn !== this.#turn) return;
      if ('result' in answer) await finish(answer.result);
      else this.set({ asked: { question: answer.question, resume: () => this.#work(ask, finish) } });
    } catch (error) {
      if (turn === this.#turn) this.set({ error: messageOf(error) });
    }
    if (turn === this.#turn) this.set({ busy: false });
  }
}
