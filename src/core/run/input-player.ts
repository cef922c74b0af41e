import type { EventLog } from '../kernel/event-log.ts';
import type { Part } from '../kernel/part.ts';
import type { DriverInput } from '../vehicle/command.ts';
import { duration } from '../wording.ts';
import { amends } from './inputs.ts';
import { codeChangeOf } from './program.ts';
import type { RunInput } from './setup.ts';

/** Does again, each at its step, what was done to the run from outside. */
export class InputPlayer implements Part {
  readonly id = 'inputs';
  readonly version = 1;
  readonly role = 'account';
  /** Its place is found again from the step, since a branch has other inputs than the parent whose keyframes it has. */
  readonly state = {};
  /** In order of step. */
  readonly inputs: RunInput[];
  /** Those of them that change the scenario. */
  private readonly amendments: RunInput[];
  private readonly events: EventLog;
  private readonly driver: DriverInput;
  /** The position of the first input that the steps have not yet passed. */
  private next = 0;

  constructor(inputs: readonly RunInput[], events: EventLog, driver: DriverInput) {
    this.inputs = inputs.toSorted((a, b) => a.step - b.step);
    this.amendments = this.inputs.filter(amends);
    this.events = events;
    this.driver = driver;
  }

  add(input: RunInput): void {
    this.inputs.splice(this.inputs.findLastIndex(({ step }) => step <= input.step) + 1, 0, input);
    if (amends(input)) this.amendments.splice(0, Infinity, ...this.inputs.filter(amends));
  }

  amendmentsBefore(step: number): RunInput[] {
    return this.amendments.filter((input) => input.step < step);
  }

  seek(stepsDone: number): void {
    this.next = this.inputs.findLastIndex(({ step }) => step < stepsDone) + 1;
  }

  /** Whether another scenario comes into force now that this many steps are complete. */
  amendsAt(stepsDone: number): boolean {
    const { inputs } = this;
    for (let i = this.next; i < inputs.length && inputs[i].step === stepsDone; i++) if (amends(inputs[i])) return true;
    return false;
  }

  step(number: number): void {
    const { inputs } = this;
    while (this.next < inputs.length && inputs[this.next].step < number) this.enact(inputs[this.next++]);
  }

  private enact(input: RunInput): void {
    const { events } = this;
    switch (input.kind) {
      case 'driver':
        Object.assign(this.driver, input.driver);
        break;
      case 'amend':
        events.add('change', input.step, `Branched: ${input.label}`);
        break;
      case 'fault':
        events.add('change', input.step, `Injected ${duration(input.ms / 1000)}: ${input.fault.replace('-', ' ')}`);
        break;
      case 'code':
        events.add('change', input.step, codeChangeOf(input));
        break;
      case 'sleep':
        events.add('sleep', input.step, `Paused while the computer slept for ${duration(input.seconds)}`);
        break;
    }
  }
}
