import { messageOf } from '../../errors.ts';
import type { EventLog } from '../../kernel/event-log.ts';
import { Kept } from '../../kernel/kept.ts';
import type { Part } from '../../kernel/part.ts';
import type { Tape, Turn } from '../../kernel/tape.ts';
import { BadMessage } from '../../ros/commands.ts';
import type { InForce } from '../../scenario/amend.ts';
import { blankAnswer, differenceOf, readAnswer, type Answer } from './answer.ts';
import type { Outputs } from './outputs.ts';
import { NOT_YET, type Program, type ProgramCycle, type ProgramStart } from './protocol.ts';

export type Told = ProgramStart | ProgramCycle;

/** Different warnings that go into the log of one run. */
const MAX_WARNINGS = 20;
const MAX_NOTES = 50;

/** How one question went, if it was put to the program itself. */
interface Reply extends Omit<Turn, 'step'> {
  readonly read?: Answer;
}

export interface DialogueParties {
  readonly program: Program | null;
  readonly tape: Tape | null;
  readonly events: EventLog;
  readonly outputs: Outputs;
  /** Whether the tape's turns were made by other code than `program`'s. */
  readonly codeChanged: boolean;
}

/**
 * Puts each question to a program. Where the tape has the answer, the tape speaks, so a replay needs no program. One
 * that is there all the same is told everything, and is thus warmed up to take over where the tape ends.
 */
export class Dialogue implements Part<InForce> {
  readonly id = 'program';
  readonly version = 1;
  readonly role = 'account';
  readonly state = {
    turns: 0,
    latest: new Kept<{ told: Told; answered: unknown } | null>(null),
    failure: new Kept<string | null>(null),
    notes: new Kept<string[]>([]),
  };
  /** Told of each turn that is not on the tape. */
  onTurn: ((turn: Turn) => void) | null = null;
  private readonly parties: DialogueParties;
  private readonly warned = new Set<string>();
  private taped = false;
  private pastTape = false;
  /** What the warm-up has found. The first turn past the tape records it. */
  private warmUp: { comparable: boolean; note?: string; failed?: Reply; subscribe?: readonly string[] } | null = {
    comparable: true,
  };

  constructor(parties: DialogueParties) {
    this.parties = parties;
  }

  configure({ taped }: InForce): void {
    this.taped = taped;
    // With the same arrivals, the turns are a parent's, and answer what that was told.
    if (taped && this.warmUp) this.warmUp.comparable = false;
  }

  /** The answer that counts, or null if the program has none yet. `step` is the one that will follow. */
  ask(told: Told, step: number): Answer | null {
    const { tape, program } = this.parties;
    const recorded = this.pastTape ? undefined : tape?.turn?.(this.state.turns);
    const reply = program && (this.warmUp?.failed ?? this.put(program, told));
    if (reply === NOT_YET) return null;
    if (recorded) {
      const answer = readAnswer(recorded.answer ?? {}, 0);
      if (reply) this.compare(answer, reply, told, step);
      return this.accept(recorded, told, answer, step);
    }
    if (!reply) {
      const failure = 'The recording ends here, and there is no program to go on with.';
      return this.accept(this.taped ? { step } : { step, failure }, told, blankAnswer(), step);
    }
    const { read = blankAnswer(), ...said } = reply;
    const turn = this.withFindings({ step, ...said }, read);
    this.pastTape = true;
    this.onTurn?.(turn);
    return this.accept(turn, told, read, step);
  }

  close(): void {
    this.parties.program?.close?.();
  }

  private put(program: Program, told: Told): Reply | typeof NOT_YET {
    try {
      const answer = told.op === 'start' ? program.start(told) : program.cycle(told);
      if (answer === NOT_YET) return answer;
      const read = readAnswer(answer, timeOf(told));
      this.parties.outputs.check(read);
      if (told.op === 'start' && read.command) read.warnings.push('Commands count only in the answer to a cycle.');
      return { answer, read, ...program.account?.() };
    } catch (error) {
      const cause = error instanceof BadMessage ? `Its answer is malformed. ${error.message}` : messageOf(error);
      const words = program.lastLines?.() ?? [];
      const quoted = words.length > 0 ? ['Its last lines:', ...words.map((line) => `  ${line}`)] : [];
      const failure = [`The controller failed ${this.place(told)}. ${cause}`, ...quoted].join('\n');
      return { failure, ...program.account?.() };
    }
  }

  private compare(recorded: Answer, reply: Reply, told: Told, step: number): void {
    const warmUp = this.warmUp!;
    if (!reply.read) return void (warmUp.failed = reply);
    // New code is told the topics that it asks for, and not those of the old.
    if (reply.read.subscribe) warmUp.subscribe = reply.read.subscribe;
    const difference = warmUp.comparable ? differenceOf(recorded, reply.read) : null;
    recorded.subscribe = reply.read.subscribe;
    if (difference === null) return;
    const where = `${this.place(told)}, before step ${step}: ${difference}`;
    warmUp.comparable = false;
    warmUp.note = this.parties.codeChanged
      ? `The new code would first have answered differently ${where}.`
      : `The controller is not deterministic. Told the same again, it first answered differently ${where}. ` +
        'Look for a clock, an unseeded random number, a thread, or a file that controller.sources should name.';
  }

  private withFindings(turn: Turn, read: Answer): Turn {
    const { warmUp, warned } = this;
    for (const warning of read.warnings) {
      if (warned.has(warning) || warned.size === MAX_WARNINGS) continue;
      warned.add(warning);
      turn = { ...turn, log: [...(turn.log ?? []), `Furrow: ${warning}`] };
    }
    if (!warmUp) return turn;
    this.warmUp = null;
    const { note, subscribe } = warmUp;
    if (subscribe && !read.subscribe && turn.answer) turn = { ...turn, answer: { ...turn.answer, subscribe } };
    return note === undefined ? turn : { ...turn, note };
  }

  private accept({ answer, failure, note }: Turn, told: Told, read: Answer, step: number): Answer {
    const { state } = this;
    state.turns++;
    state.latest.value = { told, answered: answer };
    if (failure !== undefined) state.failure.value = failure;
    for (const own of read.notes) if (state.notes.value.length < MAX_NOTES) this.note(own, step);
    if (note !== undefined) this.note(note, step);
    return read;
  }

  private note(text: string, step: number): void {
    this.state.notes.value.push(text);
    this.parties.events.add('program', step, text);
  }

  private place(told: Told): string {
    return told.op === 'start' ? 'at its start' : `at cycle ${this.state.turns} (${told.timeS.toFixed(3)} s)`;
  }
}

function timeOf(told: Told): number {
  return told.op === 'start' ? 0 : told.timeS;
}
