import { Message } from '../link/message.ts';
import type { InForce } from '../scenario/amend.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Cycle, Outbox } from './outbox.ts';
import { Schedule } from './schedule.ts';
import type { Source, SourceContext } from './source.ts';
import { TapedSource } from './taped.ts';

/** What decides the commands of each cycle. */
export interface Controller {
  /** Strict mode sets `aborted`, and the controller then brings the vehicle to a stop. */
  readonly state: { aborted: boolean };
  configure(scenario: Scenario): void;
  /** At each frame, before the cycles that woke in it: sets the vehicle's reports on their way back. */
  sense(): void;
  /** Runs a cycle, and gives its messages, whose times it need not fill in. */
  decide(cycle: Readonly<Cycle>): readonly Float64Array[];
  describe(): object;
}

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
  private readonly schedule: Schedule;
  private readonly recording: TapedSource;
  private taped = false;
  private maxSkippedCycles = Infinity;

  constructor(context: SourceContext, controller: Controller) {
    this.controller = controller;
    this.outbox = context.outbox;
    this.schedule = new Schedule(context);
    this.recording = new TapedSource(context);
    this.state = { schedule: this.schedule.state, controller: controller.state };
  }

  configure({ scenario, taped }: InForce): void {
    this.taped = taped;
    this.maxSkippedCycles = scenario.controller.maxSkippedCycles ?? Infinity;
    this.schedule.configure(scenario);
    this.controller.configure(scenario);
  }

  read(): void {
    const unheard = this.taped && this.recording.read();
    this.controller.sense();
    while (this.schedule.next()) this.runCycle(unheard);
  }

  private runCycle(unheard: boolean): void {
    const { controller, outbox } = this;
    const { cycle } = this.schedule;
    const aborts = !controller.state.aborted && cycle.skipped > this.maxSkippedCycles;
    controller.state.aborted ||= aborts;
    const messages = controller.decide(cycle);
    outbox.listener?.cycled(cycle, aborts);
    if (unheard || cycle.timeS <= outbox.state.madeS) return;
    for (let i = 0; i < messages.length; i++) {
      messages[i][Message.madeS] = cycle.timeS;
      outbox.send(messages[i]);
    }
  }
}
