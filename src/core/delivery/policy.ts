import type { Link } from '../link/link.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Frames } from '../clock/frames.ts';
import type { DbwCommand } from '../vehicle/command.ts';
import type { CommandLog } from './command-log.ts';

/** What every policy works on. */
export interface Transport {
  readonly commands: CommandLog;
  readonly link: Link;
  readonly frames: Frames;
  readonly inbox: DbwCommand;
}

/** A way to get commands from the controller to the step that applies them. */
export interface Policy {
  configure(scenario: Scenario): void;
  /** Takes over the open commands from another policy, in mid-run. */
  adopt(): void;
  /** Command `id` leaves the controller. */
  send(id: number): void;
  /** The frame's one read of what has arrived. */
  read(): void;
  /** Commands waiting now. */
  depth(): number;
  /** Their ids, oldest first. */
  waiting(): number[];
  /** Puts into the inbox what applies at `step`, which counts from 1. */
  take(step: number): void;
}
