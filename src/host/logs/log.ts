/** What every log format has in common: named streams of timed messages, read once from start to end. */
import { InputError, type Problem } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import type { Answer, LogQuestion } from '../../protocol/logs.ts';
import type { RosMessage } from '../../core/ros/commands.ts';

export interface LogStream {
  readonly name: string;
  /** The ROS type, where the log has one. */
  readonly type: string | null;
}

/** Takes one message. Decoding is the costly part, so it happens only if `decode` is called, and before returning. */
export type Listener = (timeNs: bigint, decode: () => RosMessage) => void;

export const COLUMNS_STREAM = '(columns)';

export interface Scan {
  readonly options: LogOptions;
  /** The commands' values will be used, so whatever leaves them in doubt is asked. Timing alone needs no answer. */
  readonly needsCommands?: boolean;
  /** Called when a stream is met, and again in each file of a split bag. Without a listener it is passed over. */
  listen(stream: LogStream): Listener | undefined;
  /**
   * Asks for a CSV file's rows whole as well, as the stream COLUMNS_STREAM, whose fields are the headings. It is told
   * those but for the time's, and gives the ones that are no commands.
   */
  readonly claimColumns?: (headings: readonly string[]) => readonly string[];
  /** Told now and then what share of the log has been read. */
  readonly onRead?: ((share: number) => void) | undefined;
  readonly warn: (problem: Problem) => void;
}

/** The log can be read in more than one way. The window asks the question; elsewhere the message names the option. */
export class AmbiguousLog extends InputError {
  readonly question: LogQuestion;

  constructor(file: string, question: LogQuestion) {
    const { option, text, choices } = question;
    const flag = `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    const where = option === 'stream' ? '' : `${flag}, or in a scenario with `;
    const list = choices.slice(0, 20).join(', ');
    super([{ file, message: `${text} Choose with ${where}controller.log.${option}: ${list}.` }]);
    this.question = question;
  }
}

/** For the window, which can put the question. */
export async function asking<Result>(work: Promise<Result>): Promise<Answer<Result>> {
  try {
    return { result: await work };
  } catch (error) {
    if (error instanceof AmbiguousLog) return { question: error.question };
    throw error;
  }
}

/** The options that bear on a CSV file's times and streams, and so are flags of `furrow inspect`. */
export const INSPECT_OPTIONS: readonly (keyof LogOptions)[] = [
  'timeColumn',
  'timeUnit',
  'decimal',
  'dateOrder',
  'streamColumn',
  'topic',
];
