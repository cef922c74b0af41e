import { Link } from '../link/link.ts';
import { Pipe } from '../link/pipe.ts';
import { reverseFaults } from '../scenario/link-settings.ts';
import { COMMAND_BYTES } from '../link/trace.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { HostFrame } from '../clock/frames.ts';
import type { Observation } from '../vehicle/polaris.ts';

/** The vehicle's pose on its way back to the controller, once a frame. */
export class PoseFeed {
  private readonly link = new Link('reports');
  private readonly pipe = new Pipe(5);
  readonly state = { link: this.link.state, inFlight: this.pipe.state, newestFrame: 0 };

  configure(scenario: Scenario): void {
    this.link.configure(reverseFaults(scenario.link), scenario.seed, null);
  }

  /** Sends the pose that the previous frame's steps reached. */
  send(pose: Observation, frame: HostFrame): void {
    const { payload, packet } = this.pipe;
    payload[0] = frame.count;
    payload[1] = pose.xM;
    payload[2] = pose.yM;
    payload[3] = pose.yawRad;
    payload[4] = pose.speedMps;
    packet.sentS = frame.startS;
    packet.bytes = COMMAND_BYTES;
    this.pipe.send(this.link);
  }

  /** Updates `seen` to the newest report that has arrived by now. */
  receive(now: { readonly timeS: number }, seen: Observation): void {
    const { payload } = this.pipe;
    while (this.pipe.receive(now)) {
      if (payload[0] <= this.state.newestFrame) continue;
      this.state.newestFrame = payload[0] | 0;
      seen.xM = payload[1];
      seen.yM = payload[2];
      seen.yawRad = payload[3];
      seen.speedMps = payload[4];
    }
  }
}
