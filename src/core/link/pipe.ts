import { Ring } from '../kernel/ring.ts';
import type { Link, Packet } from './link.ts';

/** Packets on their way at once. A packet beyond this is lost, and counted. */
export const MAX_IN_FLIGHT = 1 << 16;

export class Arrival<Payload> {
  arrivedS = NaN;
  payload: Payload;

  constructor(payload: Payload) {
    this.payload = payload;
  }
}

/** Packets in flight, in order of arrival. A payload must not change once it is sent. */
export class Pipe<Payload> {
  readonly state: { readonly inFlight: Ring<Arrival<Payload>>; overflows: number };

  /** `blank` makes a payload for a snapshot to be loaded into. */
  constructor(blank: () => Payload) {
    this.state = { inFlight: new Ring(() => new Arrival(blank())), overflows: 0 };
  }

  /** When the next packet arrives, or Infinity if none is on its way. */
  get nextArrivalS(): number {
    const { inFlight } = this.state;
    return inFlight.length === 0 ? Infinity : inFlight.at(inFlight.first).arrivedS;
  }

  /** Sends the payload over `link`, with any copy that the link makes. */
  send(link: Link, packet: Packet, payload: Payload): void {
    link.carry(packet);
    this.insert(packet, payload);
    packet.arrivedS = packet.copyArrivedS;
    this.insert(packet, payload);
  }

  /** Puts the payload in flight until the packet arrives. Returns false if it is lost instead. */
  insert({ arrivedS }: Packet, payload: Payload): boolean {
    const { inFlight } = this.state;
    if (Number.isNaN(arrivedS)) return false;
    if (inFlight.length === MAX_IN_FLIGHT) {
      this.state.overflows++;
      return false;
    }

    const arrival = inFlight.push();
    arrival.arrivedS = arrivedS;
    arrival.payload = payload;
    for (let index = inFlight.end - 1; index > inFlight.first && inFlight.at(index - 1).arrivedS > arrivedS; index--) {
      inFlight.swap(index - 1, index);
    }
    return true;
  }

  /** Takes the next packet that has arrived by now, if there is one. It is valid until the next is sent. */
  receive(now: { readonly timeS: number }): Arrival<Payload> | null {
    const { inFlight } = this.state;
    return inFlight.length > 0 && inFlight.at(inFlight.first).arrivedS <= now.timeS ? inFlight.shift() : null;
  }

  clear(): void {
    this.state.inFlight.clear();
  }
}
