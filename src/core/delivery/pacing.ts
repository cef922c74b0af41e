import { clamp } from '../math/scalar.ts';

/** A reported low water is capped at this. */
const NET_QUEUE_DEPTH_MAX = 15;

const SMOOTHING = 0.1;
/** Per report, tuned for 64 reports a second. */
const INTEGRAL_GAIN = 0.0125;
/** Jitter may raise the target this far above the cushion. */
const MAX_JITTER_ALLOWANCE = 3;

/**
 * A proportional-integral controller that keeps the receiver's queue just above empty, by stretching or shrinking
 * the wall time that the sender turns into ticks.
 */
export class NetPacing {
  /** The sender's clock is never steered by more than this share. */
  static readonly MAX_DILATION = 0.05;

  /** The low water to aim for on a steady link. It is read before a take, so 2 means one spare. */
  cushion: number;
  private hasReport = false;
  private meanDepth = 0;
  private spread = 0;
  private integral = 0;
  private correction = 0;

  constructor(cushion = 2) {
    this.cushion = cushion;
  }

  /** Takes one reply from the receiver. `roundTripS` is 0 while it is unmeasured. */
  report(lowWater: number, roundTripS: number, tickRate: number): void {
    const reading = Math.min(lowWater, NET_QUEUE_DEPTH_MAX);
    this.meanDepth = this.hasReport ? this.meanDepth + SMOOTHING * (reading - this.meanDepth) : reading;
    this.spread += SMOOTHING * (Math.abs(reading - this.meanDepth) - this.spread);
    this.hasReport = true;

    // A correction shows a round trip later, so longer links are steered more gently.
    const gain = 1 / (Math.max(tickRate, 1) * (2 * roundTripS + 0.25));
    const push = gain * (this.target() - this.meanDepth);
    const limit = NetPacing.MAX_DILATION;
    this.integral = clamp(this.integral + INTEGRAL_GAIN * push, -limit, limit);
    this.correction = clamp(this.integral + push, -limit, limit);
  }

  /** What the sender multiplies its elapsed time by. It holds between reports. */
  scale(): number {
    return 1 + this.correction;
  }

  /** The smoothed low water. */
  depth(): number {
    return this.meanDepth;
  }

  target(): number {
    return this.cushion + Math.min(2 * this.spread, MAX_JITTER_ALLOWANCE);
  }

  clear(): void {
    this.hasReport = false;
    this.meanDepth = this.spread = this.integral = this.correction = 0;
  }
}
