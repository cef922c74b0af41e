import { cos, log, pow } from '../math/elementary.ts';
import { randomStream, uniform } from '../math/random.ts';
import { PERFECT_LINK, type LinkFaults } from '../scenario/link-settings.ts';
import { exact, Spans } from '../clock/wall-time.ts';
import { countAtOrBelow } from '../math/search.ts';
import { TRACE_SLOT_BYTES } from './trace.ts';

/** Set `sentS` and `bytes`; `Link.carry` fills in the rest. */
export class Packet {
  sentS = 0;
  bytes = 0;
  /** NaN if it is lost. */
  arrivedS = NaN;
  /** When a second copy arrives, or NaN. */
  copyArrivedS = NaN;
}

/** In order, a packet is given up after this many random losses in a row, as Linux's TCP gives up. */
const MAX_RETRANSMISSIONS = 15;
/** The tail index of the pareto jitter: a finite mean and variance, but rare delays of many times the mean. */
const PARETO_SHAPE = 2.5;

const SOURCES = ['jitter', 'angle', 'loss', 'burst', 'burstLoss', 'duplicate', 'copyDelay', 'reorder'] as const;
type Streams = Record<(typeof SOURCES)[number], number>;

/**
 * One direction of a network. Each source of faults has its own random stream, and packet n takes draw n of each,
 * so changing one setting leaves every other fault where it was.
 */
export class Link {
  readonly state = { packets: 0, inBurst: false, lastArrivalS: 0, slot: 0, slotBytesUsed: 0, droppedInOutages: 0 };
  private readonly name: string;
  private model!: { faults: LinkFaults; outages: Spans; streams: Streams; traceMs: Float64Array | null };

  constructor(name: string) {
    this.name = name;
    this.configure(PERFECT_LINK, 0, null);
  }

  configure(faults: LinkFaults, seed: number, traceMs: Float64Array | null): void {
    const streams = Object.fromEntries(SOURCES.map((source) => [source, randomStream(seed, `${this.name}.${source}`)]));
    this.model = { faults, outages: new Spans(faults.outages), streams: streams as Streams, traceMs };
  }

  carry(packet: Packet): void {
    const { state } = this;
    const { faults, streams, traceMs } = this.model;
    const n = state.packets++;
    packet.arrivedS = packet.sentS;
    packet.copyArrivedS = NaN;
    if (!this.depart(packet, n)) {
      packet.arrivedS = NaN;
      return;
    }

    if (traceMs) this.waitForSlots(packet, traceMs);
    let delayMs = faults.delayMs;
    if (faults.jitterMs > 0) delayMs += faults.jitterMs * this.unitJitter(n);
    if (happens(faults.reorder, streams.reorder, n)) delayMs += faults.reorderMs;
    packet.arrivedS = exact(packet.arrivedS + delayMs / 1000);

    if (faults.inOrder) {
      state.lastArrivalS = packet.arrivedS = Math.max(packet.arrivedS, state.lastArrivalS);
    } else if (happens(faults.duplicate, streams.duplicate, n)) {
      packet.copyArrivedS = exact(packet.arrivedS + (faults.jitterMs * uniform(streams.copyDelay, n)) / 1000);
    }
  }

  /** Whether the packet gets onto the wire. In order, each failed attempt only makes it later. */
  private depart(packet: Packet, n: number): boolean {
    const { state } = this;
    const { faults, outages, streams } = this.model;
    const { burst } = faults;
    state.inBurst = state.inBurst ? !happens(burst.leave, streams.burst, n) : happens(burst.enter, streams.burst, n);
    let lost = happens(faults.loss, streams.loss, n) || (state.inBurst && happens(burst.loss, streams.burstLoss, n));

    const retransmitS = faults.retransmitMs / 1000;
    for (let losses = 0; losses <= MAX_RETRANSMISSIONS;) {
      const downForS = outages.nextClearS(packet.arrivedS) - packet.arrivedS;
      if (downForS === 0 && !lost) return true;
      if (downForS > 0) state.droppedInOutages++;
      if (!faults.inOrder) return false;
      packet.arrivedS = exact(packet.arrivedS + retransmitS * Math.max(1, Math.ceil(downForS / retransmitS - 1e-6)));
      if (lost) lost = happens(faults.loss, streams.loss + ++losses, n);
    }
    return false;
  }

  /** Queues the packet behind the others for the trace's slots. It leaves with the slot that takes its last byte. */
  private waitForSlots(packet: Packet, traceMs: Float64Array): void {
    const { state } = this;
    const periodMs = traceMs[traceMs.length - 1];
    const beforeMs = Math.ceil(packet.arrivedS * 1000 - 1e-6) - 1;
    const laps = Math.max(0, Math.floor(beforeMs / periodMs));
    const firstOpen = laps * traceMs.length + countAtOrBelow(traceMs, beforeMs - laps * periodMs);
    if (firstOpen > state.slot) {
      state.slot = firstOpen;
      state.slotBytesUsed = 0;
    }
    for (state.slotBytesUsed += packet.bytes; state.slotBytesUsed > TRACE_SLOT_BYTES; state.slot++) {
      state.slotBytesUsed -= TRACE_SLOT_BYTES;
    }
    const lap = Math.floor(state.slot / traceMs.length);
    packet.arrivedS = (lap * periodMs + traceMs[state.slot - lap * traceMs.length]) / 1000;
  }

  /** A delay in units of `jitterMs`, by inverting the distribution, or by Box and Muller for the normal one. */
  private unitJitter(n: number): number {
    const { faults, streams } = this.model;
    const draw = uniform(streams.jitter, n);
    switch (faults.jitterShape) {
      case 'uniform':
        return draw;
      case 'normal':
        return Math.abs(Math.sqrt(-2 * log(draw)) * cos(2 * Math.PI * uniform(streams.angle, n)));
      case 'exponential':
        return -log(draw);
      case 'pareto':
        return (PARETO_SHAPE - 1) * (pow(draw, -1 / PARETO_SHAPE) - 1);
    }
  }
}

function happens(probability: number, stream: number, n: number): boolean {
  return probability > 0 && uniform(stream, n) < probability;
}
