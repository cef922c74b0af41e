import { reverseFaults } from '../scenario/link-settings.ts';
import type { Scenario } from '../scenario/schema.ts';
import { deliveryOf } from '../scenario/traits.ts';
import { Link, Packet } from './link.ts';
import { Pipe } from './pipe.ts';
import { COMMAND_BYTES } from './trace.ts';

/** The link from the vehicle to the controller, with the faults of `link.reverse`. */
export class WayBack<Payload> {
  readonly pipe: Pipe<Payload>;
  readonly state: object;
  /** Under lockstep a step's reports reach the controller before the next step, whatever the link. */
  instant = false;
  private readonly link: Link;
  private readonly packet = new Packet();

  /** Each kind of traffic has its own random streams, by its `name`. */
  constructor(name: string, blank: () => Payload) {
    this.link = new Link(name);
    this.pipe = new Pipe(blank);
    this.state = { link: this.link.state, pipe: this.pipe.state };
  }

  configure(scenario: Scenario): void {
    this.instant = deliveryOf(scenario).lockstep;
    this.link.configure(reverseFaults(scenario.link), scenario.seed, null);
  }

  send(sentS: number, payload: Payload): void {
    const { packet, pipe } = this;
    packet.sentS = packet.arrivedS = sentS;
    packet.bytes = COMMAND_BYTES;
    if (this.instant) pipe.insert(packet, payload);
    else pipe.send(this.link, packet, payload);
  }
}
