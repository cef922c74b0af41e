import { Message } from '../link/message.ts';
import { isOnGrid } from '../scenario/traits.ts';
import type { Scenario } from '../scenario/schema.ts';
import { STREAMED_SUBSYSTEMS } from '../vehicle/command.ts';

/** An outside controller's period is the median of this many of a subsystem's latest intervals. */
const WINDOW = 15;

const sorted = new Float64Array(WINDOW);

/** How often each subsystem is commanded. A controller on the grid says so, and for any other it is learnt. */
export class Periods {
  /** Infinite until it is known. */
  readonly periodS = new Float64Array(STREAMED_SUBSYSTEMS.length).fill(Infinity);
  readonly state = {
    periodS: this.periodS,
    lanes: STREAMED_SUBSYSTEMS.map(() => ({
      messages: 0,
      lastMadeS: 0,
      intervalsS: new Float64Array(WINDOW).fill(Infinity),
    })),
  };
  private onGrid = false;

  configure(scenario: Scenario): void {
    this.onGrid = isOnGrid(scenario);
    if (this.onGrid) this.periodS.fill(1 / scenario.controller.rateHz);
  }

  add(message: Float64Array): void {
    if (this.onGrid) return;
    for (let i = 0; i < this.periodS.length; i++) {
      if ((message[Message.streams] & (1 << i)) === 0) continue;
      const lane = this.state.lanes[i];
      if (lane.messages > 0) {
        lane.intervalsS[lane.messages % WINDOW] = message[Message.madeS] - lane.lastMadeS;
        sorted.set(lane.intervalsS);
        this.periodS[i] = sorted.sort()[Math.min(lane.messages, WINDOW) >> 1];
      }
      lane.lastMadeS = message[Message.madeS];
      lane.messages++;
    }
  }
}
