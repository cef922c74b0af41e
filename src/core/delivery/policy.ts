import type { Frames } from '../clock/frames.ts';
import type { Link } from '../link/link.ts';
import type { CommandRecord } from '../link/record.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { DbwCommand } from '../vehicle/command.ts';
import type { CommandLog } from './command-log.ts';

/** What every policy works on. */
export interface Wiring {
  readonly commands: CommandLog;
  readonly link: Link;
  readonly frames: Frames;
  readonly inbox: DbwCommand;
}

/** How the queue stood at a step. */
export interface QueueReading {
  queueDepth: number;
  lowWater: number;
  repeatedTicks: number;
}

/** A sender that steers its clock by the receiver's low water. */
export interface Pacing {
  readonly scale: number;
  readonly depth: number;
  readonly target: number;
}

/** A way to get commands from the controller to the step that applies them. */
export interface Policy {
  readonly state: object;
  /** Packets lost because too many were in flight. */
  readonly overflows: number;
  readonly pacing?: Pacing;
  configure(scenario: Scenario): void;
  /** Takes over the open commands from another policy, in mid-run. */
  adopt(): void;
  /** A command leaves the controller. */
  send?(command: CommandRecord): void;
  /** The frame's one read of what has arrived. */
  read(): void;
  /** Commands waiting now. */
  depth(): number;
  /** Their ids, oldest first. */
  waiting(): number[];
  /** Puts into the inbox what applies at `step`, which counts from 1. */
  take(step: number): void;
  /** For a policy that has its own idea of low water and of a repeat: writes those over the usual ones. */
  gauge?(reading: QueueReading): void;
  /** Its own counters, for the Inspector. */
  describe?(): object;
}
