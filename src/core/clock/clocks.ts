/** Where a run's frames come from. The clock is a matter apart from the delivery policy. */
import type { Channel } from '../kernel/channel.ts';
import type { Part } from '../kernel/part.ts';
import type { Tape } from '../kernel/tape.ts';
import type { InForce } from '../scenario/amend.ts';
import { deliveryOf, sourceOf } from '../scenario/traits.ts';
import { Frames } from './frames.ts';

interface Clock {
  /** Begins a frame, up to its read. */
  begin(stepsDone: number): void;
  /** After the read. */
  end?(): void;
  /** Whether another frame can be had now that pays for a step. */
  hasStep(): boolean;
}

/** Frames of `host.frameHz`, with the scenario's stalls. */
function modelled(frames: Frames): Clock {
  return { begin: (stepsDone) => frames.begin(stepsDone, undefined), hasStep: () => true };
}

/** The frames of a live run, as the real clock ended them. Past the end of a recording they are modelled. */
function recorded(frames: Frames, tape: Tape | null): Clock {
  return {
    begin: (stepsDone) => frames.begin(stepsDone, tape?.frameEndS(frames.frame.count)),
    hasStep() {
      for (let index = frames.frame.count, endS; (endS = tape?.frameEndS(index)) !== undefined; index++) {
        if (frames.owesStepBy(endS)) return true;
      }
      return false;
    },
  };
}

/** One step a frame, whose read waits for all that has been sent. */
function lockstep(frames: Frames): Clock {
  return { begin: (stepsDone) => frames.beginWaiting(stepsDone), end: () => frames.endWaiting(), hasStep: () => true };
}

// prettier-ignore
export const HOST_SIGNALS: readonly Channel[] = [
  { key: 'host.frame', unit: '', aggregate: 'state', wallClock: true, meaning: 'The frame that ran this step, counting from 1.' },
  { key: 'host.wallS', unit: 's', aggregate: 'total', wallClock: true, meaning: "The step's end on the wall clock, with each frame's steps spread evenly over it." },
];

/** The simulated host's loop, on whichever clock the scenario asks for. */
export class HostLoop implements Part<InForce> {
  readonly id = 'clock';
  readonly version = 1;
  readonly role = 'transit';
  readonly frames = new Frames();
  readonly state = this.frames.state;
  readonly signals = HOST_SIGNALS;
  readonly views = { frame: () => this.frames.frame };
  clock!: Clock;
  private readonly tape: Tape | null;

  constructor(tape: Tape | null) {
    this.tape = tape;
  }

  configure({ scenario }: InForce): void {
    const { frames } = this;
    frames.configure(scenario.host, { waits: deliveryOf(scenario).lockstep });
    if (frames.waits) this.clock = lockstep(frames);
    else this.clock = sourceOf(scenario).live ? recorded(frames, this.tape) : modelled(frames);
  }

  step(): void {
    this.frames.frame.stepsLeft--;
  }

  sample(row: Float64Array, at: number): void {
    row[at] = this.frames.frame.count;
    row[at + 1] = this.frames.stepEndS;
  }
}
