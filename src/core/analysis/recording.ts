import type { Channel } from '../kernel/channel.ts';
import type { EventKind } from '../kernel/events.ts';
import type { Summary } from '../measure/summary.ts';

/** A run as analysis sees it. Samples are fetched a piece at a time, so its length costs no memory. */
export interface Recording {
  readonly summary: Summary;
  /** Those that it recorded, which an older run may lack some of. */
  readonly channels: readonly Channel[];
  /** It followed a real clock, so its `wallClock` channels hold the laptop's own lateness. */
  readonly live: boolean;
  /** The steps at which events of a kind began, in order. */
  eventSteps(kind: EventKind): number[];
  /** Rows `firstStep` to `lastStep` of a channel, both included. */
  read(channel: string, firstStep: number, lastStep: number): Float32Array;
}

/** Steps from `first` to `last`, both included. */
export interface Span {
  readonly first: number;
  readonly last: number;
}

/** Rows held at once for each channel that is being read. A multiple of the stored chunk, so none is read twice. */
export const PIECE_STEPS = 36_000;

export function* piecesOf({ first, last }: Span): Generator<Span> {
  for (let start = first; start <= last;) {
    const next = (Math.floor(start / PIECE_STEPS) + 1) * PIECE_STEPS;
    yield { first: start, last: Math.min(next - 1, last) };
    start = next;
  }
}
