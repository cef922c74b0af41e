import { Message } from '../link/message.ts';
import { STREAMED_SUBSYSTEMS } from '../vehicle/command.ts';

/** An outside controller's period is the median of this many of a subsystem's latest intervals. */
const WINDOW = 15;

const sorted = new Float64Array(WINDOW);

/** Learns how often each subsystem is commanded, for a controller that does not say. */
export class Periods {
  readonly state = STREAMED_SUBSYSTEMS.map(() => ({
    messages: 0,
    lastMadeS: 0,
    intervalsS: new Float64Array(WINDOW).fill(Infinity),
    medianS: Infinity,
  }));

  add(message: Float64Array): void {
    for (let i = 0; i < this.state.length; i++) {
      if ((message[Message.streams] & (1 << i)) === 0) continue;
      const lane = this.state[i];
      if (lane.messages > 0) {
        lane.intervalsS[lane.messages % WINDOW] = message[Message.madeS] - lane.lastMadeS;
        sorted.set(lane.intervalsS);
        lane.medianS = sorted.sort()[Math.min(lane.messages, WINDOW) >> 1];
      }
      lane.lastMadeS = message[Message.madeS];
      lane.messages++;
    }
  }
}
