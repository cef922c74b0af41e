import type { Frames } from '../../clock/frames.ts';
import { Kept } from '../../kernel/kept.ts';
import type { Part } from '../../kernel/part.ts';
import { MESSAGE_WIDTH, packMessage } from '../../link/message.ts';
import { hashText } from '../../math/random.ts';
import type { InForce } from '../../scenario/amend.ts';
import type { Scenario } from '../../scenario/schema.ts';
import { sourceOf } from '../../scenario/traits.ts';
import { ReportFeed } from '../../sensing/report-feed.ts';
import { createDbwCommand } from '../../vehicle/command.ts';
import type { Reporter } from '../../ros/reports.ts';
import { standStill, type Controller } from '../controller.ts';
import type { Cycle } from '../outbox.ts';
import { MIN_NAMED_GAP_S } from '../schedule.ts';
import type { Answer } from './answer.ts';
import { Dialogue, type DialogueParties, type Told } from './dialogue.ts';
import { Outputs } from './outputs.ts';
import { PROGRAM_PROTOCOL, type Drawing, type ProgramCycle, type ProgramStart } from './protocol.ts';

/** What a program is told at its start, and again when a branch changes it. */
type Briefing = Pick<ProgramStart, 'params' | 'rateHz' | 'inputs'>;

/** What a run shows of its program. */
export interface ProgramView {
  /** The latest thing that it was told, and its answer. */
  readonly exchange: { told: Told; answered: unknown } | null;
  readonly drawings: readonly (readonly [name: string, drawing: Drawing])[];
}

export interface ProgramContext extends Omit<DialogueParties, 'outputs'> {
  readonly scenario: Scenario;
  readonly reporter: Reporter;
  readonly frames: Frames;
}

const NOTHING: readonly Float64Array[] = [];

/** A user's program, sitting where a built-in controller does. */
export class ProgramController implements Controller {
  readonly state = { aborted: false };
  readonly dialogue: Dialogue;
  readonly outputs = new Outputs();
  /** They follow the vehicle in a run's list, and none is in its hash: the program's own state cannot be. */
  readonly parts: readonly Part<InForce>[];
  readonly listens: boolean;
  wakeS: number | null = null;
  private readonly feed: ReportFeed;
  private readonly context: ProgramContext;
  private readonly messages = [new Float64Array(MESSAGE_WIDTH)];
  /** A digest of each piece of the briefing as it was last told. */
  private readonly briefed = new Kept<Partial<Record<keyof Briefing, number>>>({});
  private scenario!: Scenario;
  private reconfigured = false;
  /** The question that has not been answered yet. */
  private pending: Told | null = null;

  constructor(context: ProgramContext) {
    this.context = context;
    this.listens = sourceOf(context.scenario).nodes;
    this.feed = new ReportFeed(context.reporter, context.frames);
    this.dialogue = new Dialogue({ ...context, outputs: this.outputs });
    const briefing = { id: 'briefing', version: 1, role: 'account', state: { briefed: this.briefed } } as const;
    this.parts = [this.feed, briefing, this.dialogue, this.outputs];
  }

  /** Why the program can go on no longer. */
  get failure(): string | null {
    return this.dialogue.state.failure.value;
  }

  get exchange(): ProgramView['exchange'] {
    return this.dialogue.state.latest.value;
  }

  get drawings(): ProgramView['drawings'] {
    return this.outputs.state.drawings.value;
  }

  get arrivalS(): number {
    const told = this.exchange?.told;
    return Math.max(this.feed.nextArrivalS, (told?.op === 'cycle' ? told.timeS : 0) + MIN_NAMED_GAP_S);
  }

  configure(scenario: Scenario): void {
    this.scenario = scenario;
    this.reconfigured = true;
  }

  sense(): boolean {
    if (this.dialogue.state.turns === 0 && !this.ask(this.pending ?? this.startMessage())) return false;
    this.feed.send();
    return true;
  }

  decide(cycle: Readonly<Cycle>): readonly Float64Array[] | null {
    if (this.failure !== null) return NOTHING;
    const answer = this.ask(this.pending ?? this.cycleMessage(cycle));
    if (!answer) return null;
    let { command } = answer;
    if (this.state.aborted) standStill((command ??= createDbwCommand()));
    if (!command) return NOTHING;
    packMessage(command, this.messages[0]);
    return this.messages;
  }

  describe(): object {
    const { turns } = this.dialogue.state;
    return { cycles: Math.max(0, turns - 1), aborted: this.state.aborted, ...inspectable(this.exchange) };
  }

  private ask(told: Told): Answer | null {
    const answer = this.dialogue.ask(told, this.context.frames.frame.firstStep + 1);
    this.pending = answer ? null : told;
    if (!answer) return null;
    if (answer.subscribe) this.feed.subscribe(answer.subscribe);
    this.outputs.take(answer);
    this.wakeS = answer.wakeS;
    return answer;
  }

  private startMessage(): ProgramStart {
    const { scenario } = this;
    const route = this.context.reporter.origin.route ?? [];
    return { op: 'start', protocol: PROGRAM_PROTOCOL, seed: scenario.seed, ...(this.news() as Briefing), route };
  }

  private cycleMessage({ timeS, skipped }: Readonly<Cycle>): ProgramCycle {
    const cycle = { op: 'cycle', timeS, skipped, messages: this.feed.receive(timeS) } as const;
    return this.reconfigured ? { ...cycle, ...this.news() } : cycle;
  }

  /** The pieces of the briefing that the program has not been told as they are now. */
  private news(): Partial<Briefing> {
    const { params, rateHz, inputs = [] } = this.scenario.controller;
    const briefing: Briefing = { params, rateHz, ...(this.listens && { inputs }) };
    const news: Record<string, unknown> = {};
    this.reconfigured = false;
    for (const key of Object.keys(briefing) as (keyof Briefing)[]) {
      const text = JSON.stringify(briefing[key]);
      if (this.briefed.value[key] !== hashText(text)) news[key] = JSON.parse(text);
      this.briefed.value[key] = hashText(text);
    }
    return news;
  }
}

/** For the Inspector: the newest message of each topic, under a name that a key can hold. */
function inspectable(latest: ProgramController['exchange']): object {
  if (latest?.told.op !== 'cycle') return {};
  const byTopic = (messages: ProgramCycle['messages'] = []): object =>
    Object.fromEntries(messages.map(({ topic, msg }) => [topic.slice(1).replaceAll('/', '_'), withoutCovariance(msg)]));
  const { timeS, skipped, messages } = latest.told;
  const answered = (latest.answered as Pick<ProgramCycle, 'messages'> | undefined)?.messages ?? [];
  return { told: { timeS, skipped, messages: messages.length, ...byTopic(messages) }, answered: byTopic(answered) };
}

function withoutCovariance(message: unknown = {}): unknown {
  return JSON.parse(JSON.stringify(message, (key, value: unknown) => (key.endsWith('covariance') ? undefined : value)));
}
