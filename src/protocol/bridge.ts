/** The connection to an outside controller, as the window sees it. */
import { z } from 'zod';
import { takes } from './rpc.ts';

export interface ClientStatus {
  /** Counts connections from 1. */
  readonly id: number;
  readonly address: string;
  readonly publishes: readonly string[];
  readonly subscribes: readonly string[];
}

export interface TopicStatus {
  readonly name: string;
  readonly count: number;
  /** Over the last two seconds. */
  readonly rateHz: number;
  /** Between arrivals, on the wall clock. Null where gaps cannot time out: for requests, and in lockstep. */
  readonly worstGapMs: number | null;
  /** The newest command in words, such as `90 deg`. */
  readonly latest: string;
}

/** A likely mistake in the controller, with its remedy. */
export interface Hint {
  readonly id: string;
  readonly text: string;
}

export interface BridgeCounts {
  /** A client gets a `status` error for the first of each kind. */
  malformed: number;
  unknownFields: number;
  /** Commands over the rate limit. */
  droppedCommands: number;
  /** Reports that a slow reader had no room for. */
  droppedReports: number;
  /** Connections from a foreign page, or beyond the limit. */
  refused: number;
}

const COUNT_LABELS: Readonly<Record<keyof BridgeCounts, string>> = {
  malformed: 'Malformed messages',
  unknownFields: 'Unknown fields ignored',
  droppedCommands: 'Commands over the limit',
  droppedReports: 'Reports dropped for a slow reader',
  refused: 'Connections refused',
};

/** A sentence for each count that is not zero. */
export function describeCounts(counts: BridgeCounts): string {
  return (Object.keys(COUNT_LABELS) as (keyof BridgeCounts)[])
    .filter((key) => counts[key] > 0)
    .map((key) => `${COUNT_LABELS[key]}: ${counts[key]}.`)
    .join(' ');
}

/** Counts and gaps start afresh with each run. Clients stay connected from one to the next. */
export interface BridgeStatus {
  readonly mode: 'server' | 'client' | 'relay';
  readonly address: string;
  readonly lockstep: boolean;
  /** Why Furrow is not on the ROS graph that it should be on. */
  readonly trouble: string | null;
  /** A risk that the settings carry. */
  readonly caution: string | null;
  /** What a user of the relay needs to know, such as the settings for their own nodes. */
  readonly notes?: readonly string[];
  readonly dbwEnabled: boolean;
  /** Whether a client streams commands, or did and has left. */
  readonly controller: 'awaited' | 'present' | 'gone';
  readonly clients: readonly ClientStatus[];
  readonly topics: readonly TopicStatus[];
  readonly hints: readonly Hint[];
  readonly counts: Readonly<BridgeCounts>;
  readonly lastError: string | null;
}

export const CONTROLLER_GONE = 'The controller has gone. Commands time out until one connects again.';

/** `furrow serve` waits this long after a run for a client that is still connected to ask for another. */
export const RESET_GRACE_S = 3;

export const bridgeCalls = {
  /** Null while no bridge is open. */
  'bridge.status': takes({}).gives<BridgeStatus | null>(),
  /** As if the controller had published on /vehicle/enable or /vehicle/disable. */
  'bridge.enable': takes({ enabled: z.boolean() }).gives(),
  /** Ends a live run, drops the clients and frees the port. */
  'bridge.close': takes({}).gives(),
};

export interface BridgeNotices {
  /** Sent a few times a second while anything changes, and with null when the bridge closes. */
  bridge: BridgeStatus | null;
}
