import { Message } from '../link/message.ts';
import type { InForce } from '../scenario/amend.ts';
import type { Controller } from './controller.ts';
import type { Outbox } from './outbox.ts';
import { Schedule } from './schedule.ts';
import type { Source, SourceContext } from './source.ts';
import { TapedSource } from './taped.ts';

/**
 * A controller on the modelled clock. In a branch with the same arrivals the tape speaks for it, and it runs on
 * unheard. Its state thus stays what it was in the original, and it can take over where the tape ends.
 */
export class CyclicSource implements Source {
  readonly id = 'controller';
  readonly version = 1;
  readonly role = 'physical';
  readonly state: object;
  readonly views = { controller: () => this.controller.describe() };
  private readonly controller: Controller;
  private readonly outbox: Outbox;
  readonly schedule: Schedule;
  private readonly recording: TapedSource;
  private taped = false;
  private maxSkippedCycles = Infinity;
  /** How far the present read has come. It is `idle` between any two steps. */
  private stage: 'idle' | 'sensing' | 'deciding' = 'idle';
  private unheard = false;
  private aborts = false;

  constructor(context: SourceContext, controller: Controller) {
    this.controller = controller;
    this.outbox = context.outbox;
    this.schedule = new Schedule(context);
    this.recording = new TapedSource(context);
    this.state = { schedule: this.schedule.state, controller: controller.state };
  }

  get waiting(): boolean {
    return this.stage !== 'idle';
  }

  configure({ scenario, taped }: InForce): void {
    this.taped = taped;
    this.maxSkippedCycles = scenario.controller.maxSkippedCycles ?? Infinity;
    this.schedule.configure(scenario);
    this.controller.configure(scenario);
  }

  read(): void {
    if (this.stage === 'idle') this.unheard = this.taped && this.recording.read();
    if (this.stage !== 'deciding') {
      this.stage = 'sensing';
      if (!this.controller.sense()) return;
      this.stage = 'deciding';
      if (!this.wake()) return;
    }
    while (this.runCycle() && this.wake());
  }

  /** Whether another cycle wakes in this frame. */
  private wake(): boolean {
    const { controller, schedule } = this;
    if (controller.wakeS) schedule.wakeAt(controller.wakeS);
    controller.wakeS &&= null;
    if (!schedule.next(controller.listens ? controller.arrivalS : Infinity)) {
      this.stage = 'idle';
      return false;
    }
    this.aborts = !controller.state.aborted && schedule.cycle.skipped > this.maxSkippedCycles;
    controller.state.aborted ||= this.aborts;
    return true;
  }

  /** False if the controller has not decided yet. */
  private runCycle(): boolean {
    const { outbox } = this;
    const { cycle } = this.schedule;
    const messages = this.controller.decide(cycle);
    if (messages === null) return false;
    if (this.controller.listens && messages.length === 0) this.schedule.forgoWork();
    outbox.listener?.cycled(cycle, this.aborts);
    if (this.unheard || cycle.timeS <= outbox.state.madeS) return true;
    for (let i = 0; i < messages.length; i++) {
      messages[i][Message.madeS] = cycle.timeS;
      outbox.send(messages[i]);
    }
    return true;
  }
}
