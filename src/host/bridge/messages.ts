/** What passes between a live run and the bridge that talks to its controller, which may be on another thread. */
import type { BridgeOptions } from '../../core/scenario/outside.ts';
import type { BridgeStatus } from '../../protocol/bridge.ts';
import type { RosMessage } from '../../core/ros/commands.ts';

/** Seconds on a monotonic clock that every thread of the process shares. */
export function sharedClockS(): number {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds + nanoseconds / 1e9;
}

/** What cannot change without dropping the clients. */
export interface BridgeSettings extends Pick<BridgeOptions, 'port' | 'host' | 'origins' | 'connect' | 'relay'> {
  readonly lockstep: boolean;
}

/** The wanted reports that were due at one step. */
export interface Sample {
  readonly timeS: number;
  readonly dbwEnabled: boolean;
  /** How far the vehicle is from its route, or 0 if it has none. */
  readonly offRouteM: number;
  readonly messages: readonly (readonly [topic: string, message: RosMessage])[];
}

export const SERVICES = ['step', 'pause', 'resume', 'reset'] as const;
export type Service = (typeof SERVICES)[number];

/** Where the run stands after a service call, or why the call failed. */
export type Outcome = { readonly step: number; readonly timeS: number } | { readonly error: string };

export type ToBridge =
  | { readonly kind: 'run'; readonly timeoutS: number }
  | { readonly kind: 'sample'; readonly sample: Sample }
  /** The present state, for a client that has just subscribed or for all at the start of a run. */
  | { readonly kind: 'greeting'; readonly sample: Sample; readonly client?: number }
  /** A line for /rosout. With the id of a `hint`, it also stays on show. */
  | { readonly kind: 'warn'; readonly text: string; readonly hint?: string }
  /** The run has taken its last step, or the bridge is about to close. */
  | { readonly kind: 'ended' }
  /** Gaps between commands mean nothing while the run is paused. */
  | { readonly kind: 'paused'; readonly paused: boolean }
  | { readonly kind: 'answer'; readonly call: number; readonly outcome: Outcome };

export type Arrival =
  | { readonly kind: 'command'; readonly stampS: number; readonly row: Float64Array }
  | { readonly kind: 'signals'; readonly signals: readonly (readonly [name: string, value: number])[] }
  /** Whether any client streams commands. */
  | { readonly kind: 'controller'; readonly present: boolean }
  | { readonly kind: 'call'; readonly call: number; readonly service: Service; readonly steps: number };

export type FromBridge =
  | Arrival
  | { readonly kind: 'wanted'; readonly topics: readonly string[] }
  | { readonly kind: 'connected'; readonly client: number; readonly isRelay: boolean }
  | { readonly kind: 'subscribed'; readonly client: number; readonly topic: string }
  | { readonly kind: 'status'; readonly status: BridgeStatus };
