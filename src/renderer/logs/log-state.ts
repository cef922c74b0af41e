/** The log that is open, which outlasts its tab. */
import { create } from 'zustand';
import { messageOf } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import type { LogInspection, LogQuestion } from '../../protocol/logs.ts';
import { call } from '../service/call.ts';
import { runAfresh } from '../state/launch.ts';
import { showPanel } from '../state/layout.ts';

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

export const useLog = create(() => CLOSED);

let attempts = 0;

/** Does one piece of work on the open log. If another has begun since, its outcome is dropped. */
async function work<Result>(
  ask: (file: string, options: LogOptions) => Promise<{ question: LogQuestion } | { result: Result }>,
  finish: (result: Result) => void | Promise<void>,
): Promise<void> {
  const { file, options } = useLog.getState();
  if (!file) return;
  const attempt = ++attempts;
  useLog.setState({ busy: true, asked: null, error: null });
  try {
    const answer = await ask(file.token, options);
    if (attempt !== attempts) return;
    if ('result' in answer) await finish(answer.result);
    else useLog.setState({ asked: { question: answer.question, resume: () => work(ask, finish) } });
  } catch (error) {
    if (attempt === attempts) useLog.setState({ error: messageOf(error) });
  }
  if (attempt === attempts) useLog.setState({ busy: false });
}

export function openLog(file: FileGrant): Promise<void> {
  useLog.setState({ ...CLOSED, file });
  return work(
    (token, options) => call('logs.inspect', { file: token, options }),
    (inspection) => {
      const first = inspection.streams.find(({ count }) => count > 1) ?? inspection.streams[0];
      useLog.setState({ inspection, stream: first.name });
    },
  );
}

export async function answer(choice: string): Promise<void> {
  const { asked, options } = useLog.getState();
  if (!asked) return;
  useLog.setState({ options: { ...options, [asked.question.option]: choice } });
  await asked.resume();
}

/** Runs the log's commands or, given a stream, a built-in controller with its timing. */
export function runLog(stream?: string): Promise<void> {
  return work(
    (file, options) => call('logs.draft', { file, options: stream === undefined ? options : { ...options, stream } }),
    async (draft) => {
      await runAfresh(draft);
      showPanel('commands');
    },
  );
}
