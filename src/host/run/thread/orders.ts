/** What the service and the simulation thread say to each other. */
import type { Batch } from '../../../core/run/batch.ts';
import type { Condition } from '../../../core/kernel/events.ts';
import type { Fault } from '../../../core/run/setup.ts';
import type { DriverInput } from '../../../core/vehicle/command.ts';
import type { BridgeStatus } from '../../../protocol/bridge.ts';
import type { Failure } from '../../../protocol/rpc.ts';
import type { SessionStatus } from '../../../protocol/session.ts';
import type { RunStart } from '../start.ts';

export type Order =
  | { kind: 'begin'; start: RunStart; paused: boolean; speed: number | null; conditions: readonly Condition[] }
  | { kind: 'play' | 'pause' | 'stop' }
  /**
   * Saves the run and lets go of it, so that no later order moves it. A live run cannot wait, and is stopped. With
   * `reset`, its own controller asked for that.
   */
  | { kind: 'leave'; reset?: boolean }
  /** Lifts the limit on the wait for a program's answer. */
  | { kind: 'keep-waiting' }
  | { kind: 'step'; by: 'tick' | 'frame'; count: number }
  | { kind: 'speed'; speed: number | null }
  | { kind: 'breakpoints'; conditions: readonly Condition[] }
  | { kind: 'inject'; fault: Fault; ms: number }
  | { kind: 'drive'; driver: DriverInput }
  | { kind: 'enable'; enabled: boolean }
  /** A controller's /furrow/reset could not be carried out. */
  | { kind: 'refuse-reset'; message: string }
  /** Closes the bridge. */
  | { kind: 'disconnect' }
  /** The computer is about to sleep. */
  | { kind: 'suspend' }
  /** The store cannot take the run. */
  | { kind: 'fail'; message: string };

export type ToThread = { id: number; order: Order } | { savedCells: number };

/** They arrive in order, so a status is never ahead of the batches that it speaks of. */
export type FromThread =
  /** `tape` is a live run's messages since the batch before. */
  | { kind: 'batch'; batch: Batch; tape?: Float64Array }
  | { kind: 'bridge'; status: BridgeStatus | null }
  /** A controller has called /furrow/reset. */
  | { kind: 'reset' }
  | { kind: 'status'; status: SessionStatus }
  | { kind: 'done'; id: number; failure: Failure | null };
