/** The recent past of a run's timing: all that a trial needs to go over it again. */
import type { HostLoop } from '../../clock/clocks.ts';
import type { Outbox } from '../../control/outbox.ts';
import type { Schedule } from '../../control/schedule.ts';
import type { Transport } from '../../delivery/transport.ts';
import type { Part } from '../../kernel/part.ts';
import { listOf, loadNode, saveTree, type SelfSaving } from '../../kernel/tree.ts';
import { Message } from '../../link/message.ts';
import type { Scenario } from '../../scenario/schema.ts';
import { sourceOf } from '../../scenario/traits.ts';

/** A chapter begins every so many steps. */
const CHAPTER_STEPS = 1200;
/** A trial begins at least this long before the silence, since a buffer can run dry some time after its fault. */
const LEAD_STEPS = 240;

/** In place of a message's streams: a cycle began. */
export const CYCLE = -1;

/** The parts that decide when a command applies. None of them depends on the vehicle. */
export interface TimingPath {
  readonly host: HostLoop;
  readonly schedule: Schedule | null;
  readonly outbox: Outbox;
  readonly transport: Transport;
  readonly subsystems: readonly { readonly ageSteps: number }[];
}

export function stateOf({ host, schedule, outbox, transport }: TimingPath): object {
  return [host.state, schedule?.state ?? {}, outbox.state, transport.state];
}

/** The timing path at one step, and what the outside world did from there on. */
export class Chapter {
  readonly state = {
    step: 0,
    words: listOf(Number),
    ageSteps: listOf(Number),
    /** A time and a mask of streams for each message. */
    made: listOf(Number),
    firstFrame: 0,
    frameEndsS: listOf(Number),
  };
  next: Chapter | null = null;
}

/** Holds the last two chapters. An inquiry that is still open holds its own, and through it all that follow. */
export class Diary implements Part, SelfSaving {
  readonly id = 'diary';
  readonly version = 1;
  readonly role = 'account';
  readonly state = { chapters: this as SelfSaving };
  private readonly path: TimingPath;
  /** A built-in controller's commands and a modelled host's frames follow from the scenario. */
  private readonly notes: { readonly commands: boolean; readonly frames: boolean };
  private earlier = new Chapter();
  private latest = this.earlier;

  constructor(scenario: Scenario, path: TimingPath) {
    this.path = path;
    this.notes = { commands: !sourceOf(scenario).builtIn, frames: sourceOf(scenario).live };
  }

  /** Where the trials of a silence that began at `step` start from. */
  chapterBefore(step: number): Chapter {
    return this.latest.state.step <= step - LEAD_STEPS ? this.latest : this.earlier;
  }

  beforeStep(number: number): void {
    if (number === 1 || (number - 1) % CHAPTER_STEPS !== 0) return;
    const chapter = new Chapter();
    const { state } = chapter;
    state.step = number - 1;
    state.firstFrame = this.path.host.frames.frame.count;
    state.ageSteps.push(...this.path.subsystems.map(({ ageSteps }) => ageSteps));
    saveTree(stateOf(this.path), state.words);
    this.earlier = this.latest;
    this.latest = this.earlier.next = chapter;
  }

  read(): void {
    if (this.notes.frames) this.latest.state.frameEndsS.push(this.path.host.frames.frame.timeS);
  }

  made(message: Float64Array): void {
    if (this.notes.commands) this.latest.state.made.push(message[Message.madeS], message[Message.streams]);
  }

  cycled(cycle: { readonly timeS: number }): void {
    if (this.notes.commands) this.latest.state.made.push(cycle.timeS, CYCLE);
  }

  save(words: number[]): void {
    saveTree([this.earlier.state, this.latest.state], words);
  }

  load(next: () => number): void {
    const [earlier, latest] = [new Chapter(), new Chapter()];
    loadNode([earlier.state, latest.state], next);
    if (latest.state.step > 0) earlier.next = latest;
    this.earlier = earlier;
    this.latest = earlier.next ?? earlier;
  }
}
