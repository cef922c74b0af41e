import type { Frames } from '../clock/frames.ts';
import { WayBack } from '../link/way-back.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Observation, Polaris } from '../vehicle/polaris.ts';

function blankReport(): Observation & { frame: number } {
  return { frame: 0, xM: 0, yM: 0, yawRad: 0, speedMps: 0 };
}

/** The vehicle's pose as a controller knows it: sent once a frame, by the way back. */
export class PoseFeed {
  private readonly wayBack = new WayBack('reports', blankReport);
  readonly seen: Observation = { xM: 0, yM: 0, yawRad: 0, speedMps: 0 };
  readonly state = { seen: this.seen, newestFrame: 0, wayBack: this.wayBack.state };
  /** The sensors, or without them the vehicle itself. */
  private readonly observer: Pick<Polaris, 'observe'>;
  private readonly frames: Frames;

  constructor(observer: Pick<Polaris, 'observe'>, frames: Frames) {
    this.observer = observer;
    this.frames = frames;
  }

  configure(scenario: Scenario): void {
    this.wayBack.configure(scenario);
  }

  /** Sends the pose that the previous frame's steps reached. */
  send(): void {
    if (this.wayBack.instant) return this.observer.observe(this.seen);
    const { count, startS } = this.frames.frame;
    const report = blankReport();
    report.frame = count;
    this.observer.observe(report);
    this.wayBack.send(startS, report);
  }

  /** Updates `seen` to the newest report that has arrived by this time on the controller's clock. */
  receive(clockS: number): void {
    const { wayBack, state, seen } = this;
    const now = { timeS: clockS + this.frames.waitedS };
    for (let arrival; !wayBack.instant && (arrival = wayBack.pipe.receive(now));) {
      const report = arrival.payload;
      if (report.frame <= state.newestFrame) continue;
      state.newestFrame = report.frame;
      seen.xM = report.xM;
      seen.yM = report.yM;
      seen.yawRad = report.yawRad;
      seen.speedMps = report.speedMps;
    }
  }
}
