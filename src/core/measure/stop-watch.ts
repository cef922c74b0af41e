import type { Frames } from '../clock/frames.ts';
import type { Part } from '../kernel/part.ts';
import { Message, unpackStreams } from '../link/message.ts';
import { clamp, ZERO } from '../math/scalar.ts';
import { createDbwCommand, UlcCmdType, type DbwCommand, type DriverInput } from '../vehicle/command.ts';
import type { Polaris } from '../vehicle/polaris.ts';
import type { Stop, Summary } from './summary.ts';

/** Below this speed a brake only holds the vehicle, and no stop begins. */
export const MOVING_MPS = 0.3;

/** Below this speed the vehicle has stopped. What is left is the body rocking on its springs. */
export const STANDSTILL_MPS = 0.05;

/** Deceleration is averaged over this long, so that one step's jolt is not the peak. */
export const DECELERATION_WINDOW_S = 0.1;

const blankStop = (): Stop => ({
  distanceM: ZERO,
  timeS: ZERO,
  peakDecelerationMps2: ZERO,
  entrySpeedMps: ZERO,
  step: -1,
});

/**
 * Measures each stop from when it was asked for, and not from when the request arrived, so that all the link and the
 * host add to a stop is in it. Only a request to drive on calls one off: a brake that is pumped makes one stop.
 */
export class StopWatch implements Part {
  readonly id = 'stop';
  readonly version = 1;
  readonly role = 'account';
  readonly state;
  private readonly polaris: Polaris;
  private readonly frames: Frames;
  private readonly driver: DriverInput;
  private readonly stepHz: number;

  constructor(polaris: Polaris, frames: Frames, driver: DriverInput, stepHz: number) {
    this.polaris = polaris;
    this.frames = frames;
    this.driver = driver;
    this.stepHz = stepHz;
    this.state = {
      /** What the controller last said to each subsystem, whether or not it arrived. */
      said: createDbwCommand(),
      /** The step from which it has asked to stop, or -1. */
      askedStep: -1,
      /** The one under way, or with a step of -1. */
      stop: blankStop(),
      direction: 0,
      /** Whether it has been asked for as a speed of 0. A brake alone may be meant only to slow down. */
      toRest: false,
      longest: blankStop(),
      /** The longest that was asked for as a speed of 0, and called off. */
      calledOff: blankStop(),
      /** Of those two kinds, the one with the greatest deceleration. */
      hardest: blankStop(),
      /** After the step before. */
      distanceM: ZERO,
      /** By step, round and round. */
      speedsMps: new Float64Array(Math.round(DECELERATION_WINDOW_S * stepHz)).fill(polaris.speed()),
    };
  }

  /** The controller has made a message. */
  made(message: Float64Array): void {
    const { state } = this;
    unpackStreams(message, message[Message.streams], state.said);
    if (!asksToSlow(state.said)) state.askedStep = -1;
    else if (state.askedStep < 0) state.askedStep = this.stepAt(message[Message.madeS]);
  }

  step(number: number): void {
    const { state, polaris, driver } = this;
    const { stop, speedsMps, askedStep } = state;
    const asked = driver.brake > 0 || (askedStep >= 0 && askedStep < number);
    const beforeMps = speedsMps[(number - 1) % speedsMps.length];
    if (stop.step < 0 && asked && Math.abs(beforeMps) > MOVING_MPS) {
      Object.assign(stop, blankStop(), { step: number - 1, entrySpeedMps: Math.abs(beforeMps) });
      state.direction = Math.sign(beforeMps);
      state.toRest = false;
    }
    state.toRest ||= asksForRest(state.said);
    if (stop.step >= 0 && !asked && (driver.throttle > 0 || asksToDrive(state.said, state.direction))) {
      if (state.toRest) this.keep(state.calledOff);
      stop.step = -1;
    }
    if (stop.step >= 0) this.follow(number);
    speedsMps[number % speedsMps.length] = polaris.speed();
    state.distanceM = polaris.state.distanceM;
  }

  /**
   * The longest stop, with the deceleration of the hardest, so that a bound holds for all. There is none while an
   * unfinished one is longer still. One that was called off would have been at least as long as it had become.
   */
  figures(): Required<Pick<Summary, 'stop'>> & Pick<Summary, 'unfinishedStop'> {
    const { stop, longest, calledOff, hardest } = this.state;
    if (stop.step >= 0 && stop.distanceM >= longest.distanceM) return { stop: null, unfinishedStop: { ...stop } };
    if (longest.step < 0) return { stop: null, ...(calledOff.step >= 0 && { unfinishedStop: { ...calledOff } }) };
    const worst = calledOff.distanceM > longest.distanceM ? { ...calledOff, calledOff: true as const } : longest;
    return { stop: { ...worst, peakDecelerationMps2: hardest.peakDecelerationMps2, hardestStep: hardest.step } };
  }

  private keep(longest: Stop): void {
    const { stop, hardest } = this.state;
    if (stop.distanceM > longest.distanceM) Object.assign(longest, stop);
    if (hardest.step < 0 || stop.peakDecelerationMps2 > hardest.peakDecelerationMps2) Object.assign(hardest, stop);
  }

  private follow(number: number): void {
    const { state, polaris, stepHz } = this;
    const { stop, longest, speedsMps, direction } = state;
    const speedMps = direction * polaris.speed();
    const lossMps = direction * speedsMps[number % speedsMps.length] - speedMps;
    stop.distanceM += polaris.state.distanceM - state.distanceM;
    stop.timeS = (number - stop.step) / stepHz;
    stop.peakDecelerationMps2 = Math.max(stop.peakDecelerationMps2, (lossMps * stepHz) / speedsMps.length);
    if (speedMps >= STANDSTILL_MPS) return;
    this.keep(longest);
    stop.step = -1;
  }

  /** The step of the present frame that had ended by a time on the controller's clock. */
  private stepAt(madeS: number): number {
    const { frame, waits } = this.frames;
    const share = waits ? 0 : clamp((madeS - frame.startS) / (frame.timeS - frame.startS) || 0, 0, 1);
    return frame.firstStep + Math.floor(share * frame.steps + 1e-6);
  }
}

function asksForRest({ ulc }: DbwCommand): boolean {
  return ulc.enable && ulc.cmdType === UlcCmdType.velocity && ulc.cmd === 0;
}

function asksToSlow(command: DbwCommand): boolean {
  const { brake, ulc } = command;
  const decelerates = ulc.enable && ulc.cmdType === UlcCmdType.accel && ulc.cmd < 0;
  return asksForRest(command) || decelerates || (brake.enable && brake.cmd > 0);
}

/** The ULC stops before it reverses, so a speed against the `direction` of travel is no request to drive on. */
function asksToDrive(command: DbwCommand, direction: number): boolean {
  const { throttle, ulc } = command;
  const goesOn = ulc.cmdType === UlcCmdType.velocity ? ulc.cmd * direction > 0 : ulc.cmd !== 0;
  return !asksToSlow(command) && ((throttle.enable && throttle.cmd > 0) || (ulc.enable && goesOn));
}
