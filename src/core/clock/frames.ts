import type { Scenario } from '../scenario/schema.ts';
import { JIFFIES_PER_S, toJiffies } from './wall-time.ts';
import { countAtOrBelow } from '../math/search.ts';

/** The frame in progress. It reads at the end of its wall time, then runs the steps that this time paid for. */
export interface HostFrame {
  /** Frames begun, with this one. */
  count: number;
  startS: number;
  /** Its end: the moment of its read, and the present for everything that is not the solver. */
  timeS: number;
  /** Steps completed before it. */
  firstStep: number;
  steps: number;
  stepsLeft: number;
  discardedSteps: number;
  /** The solver time handed out before it, with the unspent part of a step, and what it adds. */
  simS: number;
  frameSimS: number;
}

export function latestStep({ firstStep, steps, stepsLeft }: HostFrame): number {
  return firstStep + steps - stepsLeft;
}

/** Wall time, and the steps that it pays for: the Runner's rule in whole numbers, so that at 60 Hz every frame has two steps. */
export class Frames {
  readonly state = {
    frame: {
      count: 0,
      startS: 0,
      timeS: 0,
      firstStep: 0,
      steps: 0,
      stepsLeft: 0,
      discardedSteps: 0,
      simS: 0,
      frameSimS: 0,
    },
    /** In jiffies. */
    start: -1,
    end: 0,
    /** The part of `end` that lockstep spent waiting, during which the controller's clock stood still. */
    waited: 0,
    /** Solver time not yet stepped, in jiffies times steps a second: one step is JIFFIES_PER_S. */
    owed: 0,
  };
  readonly frame: HostFrame = this.state.frame;
  /** Whether the clock is lockstep's, on which a read waits for what has been sent. */
  waits = false;
  private host!: Scenario['host'];
  private stallStarts: number[] = [];
  private stallLengths: number[] = [];

  configure(host: Scenario['host'], { waits }: { waits: boolean }): void {
    this.waits = waits;
    this.host = host;
    const stalls = host.stalls.toSorted((a, b) => a.atS - b.atS);
    this.stallStarts = stalls.map(({ atS }) => toJiffies(atS));
    this.stallLengths = stalls.map(({ ms }) => toJiffies(ms / 1000));
  }

  /** The present on the controller's clock. */
  get clockS(): number {
    return (this.state.end - this.state.waited) / JIFFIES_PER_S;
  }

  get waitedS(): number {
    return this.state.waited / JIFFIES_PER_S;
  }

  /** The latest step's end on the wall clock, with the frame's steps spread evenly over it. */
  get stepEndS(): number {
    const { timeS, startS, stepsLeft, steps } = this.frame;
    return timeS - ((timeS - startS) * stepsLeft) / Math.max(1, steps);
  }

  /** Begins a frame that ends at `tapedEndS`, or else a modelled one. */
  begin(stepsDone: number, tapedEndS: number | undefined): void {
    const { state, frame, host } = this;
    const stall = this.stallLength();
    const modelled = stall < 0 ? Math.round(JIFFIES_PER_S / host.frameHz) : stall;
    const length = tapedEndS === undefined ? modelled : Math.max(0, toJiffies(tapedEndS) - state.end);
    this.open(stepsDone);
    state.end += length;
    frame.timeS = state.end / JIFFIES_PER_S;

    const earned = Math.round(length * host.timeScale) * host.stepHz;
    const due = Math.floor((state.owed + earned) / JIFFIES_PER_S) | 0;
    frame.steps = frame.stepsLeft = Math.min(due, host.maxCatchUpSteps);
    frame.discardedSteps = due - frame.steps;
    frame.simS = (stepsDone + state.owed / JIFFIES_PER_S) / host.stepHz;
    frame.frameSimS = (earned / JIFFIES_PER_S - frame.discardedSteps) / host.stepHz;
    state.owed += earned - due * JIFFIES_PER_S;
  }

  /** Whether frames up to `endS` would pay for another step. */
  owesStepBy(endS: number): boolean {
    const { state, host } = this;
    // Each frame's share is rounded, by at most half a jiffy. The margin keeps this answer on the safe side.
    const margin = host.timeScale === 1 ? 0 : 1000;
    return state.owed + ((toJiffies(endS) - state.end) * host.timeScale - margin) * host.stepHz >= JIFFIES_PER_S;
  }

  /** Begins a frame of one step, with its read at the start. Follow it with any waits, then `endWaiting`. */
  beginWaiting(stepsDone: number): void {
    const { state, frame } = this;
    const stall = Math.max(0, this.stallLength());
    this.open(stepsDone);
    frame.steps = frame.stepsLeft = 1;
    frame.discardedSteps = 0;
    state.end += stall;
    state.waited += stall;
    frame.timeS = state.end / JIFFIES_PER_S;
  }

  /** Lets wall time pass while the solver and the controller's clock stand still. */
  waitUntil(timeS: number): void {
    const { state } = this;
    const wait = Math.max(0, toJiffies(timeS) - state.end);
    state.end += wait;
    state.waited += wait;
    this.frame.timeS = state.end / JIFFIES_PER_S;
  }

  endWaiting(): void {
    this.state.end += Math.round(JIFFIES_PER_S / this.host.stepHz);
    this.frame.timeS = this.state.end / JIFFIES_PER_S;
  }

  private open(stepsDone: number): void {
    const { state, frame } = this;
    state.start = state.end;
    frame.count++;
    frame.startS = frame.timeS;
    frame.firstStep = stepsDone;
  }

  /** The longest stall that has fallen due since the last frame started, or -1. */
  private stallLength(): number {
    const { stallStarts, stallLengths, state } = this;
    let longest = -1;
    if (stallStarts.length === 0) return longest;
    for (let i = countAtOrBelow(stallStarts, state.start); stallStarts[i] <= state.end; i++) {
      longest = Math.max(longest, stallLengths[i]);
    }
    return longest;
  }
}
