import type { EventLog } from '../kernel/event-log.ts';
import type { Part } from '../kernel/part.ts';
import type { Tape } from '../kernel/tape.ts';
import { readAnswer } from './program/answer.ts';
import { Outputs } from './program/outputs.ts';

/** What a live run was told besides its commands: its clients' own numbers, and the controller's going and coming. */
export class BridgeNotes implements Part {
  readonly id = 'bridge';
  readonly version = 1;
  readonly role = 'account';
  /** `lostStep` is the step at which the controller went, while it stays away, and otherwise -1. */
  readonly state = { turns: 0, lostStep: -1 };
  readonly outputs = new Outputs();
  private readonly tape: Tape | null;
  private readonly events: EventLog;

  constructor(tape: Tape | null, events: EventLog) {
    this.tape = tape;
    this.events = events;
  }

  /** Takes the turns that came before this step. */
  beforeStep(number: number): void {
    const { state } = this;
    for (let turn; (turn = this.tape?.turn?.(state.turns)) && turn.step <= number; state.turns++) {
      if (turn.answer !== undefined) this.outputs.take(readAnswer(turn.answer, 0));
      if (turn.present !== undefined) this.attend(turn.present, turn.step - 1);
    }
  }

  private attend(present: boolean, step: number): void {
    if (present === this.state.lostStep < 0) return;
    this.state.lostStep = present ? -1 : step;
    if (present) this.events.add('change', step, 'A controller is back');
    else this.events.add('disconnect', step, 'The controller has gone');
  }
}
