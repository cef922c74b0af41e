import {
  NOT_YET,
  type Program,
  type ProgramAnswer,
  type ProgramCycle,
  type ProgramStart,
} from '../../core/control/program/protocol.ts';
import { messageOf } from '../../core/errors.ts';
import { BadMessage } from '../../core/ros/commands.ts';
import { parseLooseJson, writeLooseJson } from '../ros/json.ts';
import { Child } from './child.ts';
import { TICK_MS } from './keeper-messages.ts';
import type { Launch } from './launch.ts';
import { Lines, Log, MAX_LINE_BYTES, shortened } from './printed.ts';

/** A line that begins so was meant for an answer. Python's print of any other dict is for the log. */
const LIKE_AN_ANSWER = /^\s*\{\s*(["}]|$|'?(messages|subscribe|signals)\b)/;

/** A program in a process of its own, which is started when it is first asked. */
export class PipedProgram implements Program {
  /** How long the present question has been waited for. Pauses, and a computer's sleep, do not count. */
  waitedMs = 0;
  readonly #launch: Launch;
  readonly #log = new Log();
  readonly #output = new Lines((line, cut) => this.#takeLine(line, cut));
  readonly #errors = new Lines((line) => this.#log.add(line));
  readonly #takeErrors = (bytes: Buffer): void => this.#errors.add(bytes);
  readonly #answers: (ProgramAnswer | BadMessage)[] = [];
  readonly #encode: (question: object) => string;
  #child: Child | null = null;
  #asked: object | null = null;
  #closed = false;
  #limitS: number;

  constructor(launch: Launch) {
    this.#launch = launch;
    this.#limitS = launch.limitS;
    // In a ROS message, a limit of "none" is Infinity, and must not become the null that stands for NaN too.
    this.#encode = launch.nodes ? writeLooseJson : JSON.stringify;
  }

  start(start: ProgramStart): ProgramAnswer | typeof NOT_YET {
    return this.#ask(start);
  }

  cycle(cycle: ProgramCycle): ProgramAnswer | typeof NOT_YET {
    return this.#ask(cycle);
  }

  account(): { log?: readonly string[]; tookMs: number } {
    const [log, tookMs] = [this.#log.take(), Math.round(1000 * this.waitedMs) / 1000];
    return log ? { log, tookMs } : { tookMs };
  }

  lastLines(): readonly string[] {
    const unfinished = [this.#output.unfinished, this.#errors.unfinished].filter(Boolean).map(shortened);
    return [...this.#log.last, ...unfinished];
  }

  /** From now on it is waited for for ever, as at a debugger's breakpoint. */
  liftLimit(): void {
    this.#limitS = Infinity;
  }

  close(): void {
    // One that is still at a question would not notice that its input has ended.
    this.#child?.close(this.#asked === null);
    this.#child = null;
    this.#closed = true;
  }

  #ask(question: object): ProgramAnswer | typeof NOT_YET {
    if (this.#closed) throw new Error('It has been ended.');
    const child = (this.#child ??= new Child(this.#launch));
    const line = this.#asked === question ? null : `${this.#encode(question)}\n`;
    const beganMs = performance.now();
    if (line !== null) {
      if (this.#answers.length > 0)
        throw new Error(
          'It answered twice to one line. Print one JSON object for each, and anything else on standard error.',
        );
      [this.#asked, this.waitedMs] = [question, 0];
      child.write(line);
    }
    let waitedMs = 0;
    while (this.#answers.length === 0 && !child.ending && waitedMs < TICK_MS) {
      this.#output.add(child.read());
      waitedMs = performance.now() - beganMs;
    }
    this.waitedMs += Math.min(waitedMs, 10 * TICK_MS);
    child.readErrors(this.#takeErrors);

    const answer = this.#answers.shift();
    if (answer instanceof BadMessage) throw answer;
    if (answer) this.#asked = null;
    else if (child.ending) throw new Error(`${child.ending} before it answered.`);
    else if (this.waitedMs > 1000 * this.#limitS) throw new Error(this.#whySilent());
    return answer ?? NOT_YET;
  }

  #takeLine(line: string, cut: boolean): void {
    if (!LIKE_AN_ANSWER.test(line)) return this.#log.add(line);
    try {
      if (cut) throw new Error(`It is longer than the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB`);
      this.#answers.push(parseLooseJson(line) as ProgramAnswer);
    } catch (error) {
      this.#log.add(line);
      this.#answers.push(new BadMessage(`${cut ? '' : 'It is not one line of JSON: '}${messageOf(error)}.`));
    }
  }

  #whySilent(): string {
    const hint = this.#launch.nodes
      ? 'A node is blocked. Time stands still until every thread sleeps or spins, so it cannot wait for a socket or watch a clock.'
      : this.#output.unfinished.includes('{')
        ? 'What it printed last has no newline at its end.'
        : 'It must print one JSON object for each line that it reads, and flush its output.';
    return `It gave no answer in ${this.#limitS} s. ${hint} For a debugger or a slow start, set controller.answerLimitS to 0.`;
  }
}
