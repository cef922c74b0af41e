import { Ring } from '../kernel/ring.ts';
import { Packet, type Link } from './link.ts';

/** Packets on their way at once. A packet beyond this is lost, and counted. */
export const MAX_IN_FLIGHT = 1 << 16;

/** Packets in flight, in order of arrival. Each is its arrival time and a payload of a few numbers. */
export class Pipe {
  readonly state: { readonly rows: Ring; overflows: number };
  /** What `send` puts in and `receive` takes out. */
  readonly payload: Float64Array;
  readonly packet = new Packet();

  constructor(payloadWidth: number) {
    this.state = { rows: new Ring(1 + payloadWidth), overflows: 0 };
    this.payload = new Float64Array(payloadWidth);
  }

  /** Sends the payload over `link` at `packet.sentS`, with any copy that the link makes. */
  send(link: Link): void {
    link.carry(this.packet);
    this.insert();
    this.packet.arrivedS = this.packet.copyArrivedS;
    this.insert();
  }

  /** Puts the payload in flight until `packet.arrivedS`. Returns false if it is lost instead. */
  insert(): boolean {
    const { rows } = this.state;
    const { arrivedS } = this.packet;
    if (Number.isNaN(arrivedS)) return false;
    if (rows.length === MAX_IN_FLIGHT) {
      this.state.overflows++;
      return false;
    }

    rows.push();
    const { cells, width } = rows;
    let index = rows.end - 1;
    for (; index > rows.first && cells[rows.at(index - 1)] > arrivedS; index--) {
      cells.copyWithin(rows.at(index), rows.at(index - 1), rows.at(index - 1) + width);
    }
    const at = rows.at(index);
    cells[at] = arrivedS;
    for (let i = 1; i < width; i++) cells[at + i] = this.payload[i - 1];
    return true;
  }

  /** Takes the next packet that has arrived by `now.timeS` into `payload` and `packet.arrivedS`, if there is one. */
  receive(now: { readonly timeS: number }): boolean {
    const { rows } = this.state;
    const at = rows.at(rows.first);
    if (rows.length === 0 || rows.cells[at] > now.timeS) return false;
    this.packet.arrivedS = rows.cells[at];
    for (let i = 1; i < rows.width; i++) this.payload[i - 1] = rows.cells[at + i];
    rows.first++;
    return true;
  }
}
