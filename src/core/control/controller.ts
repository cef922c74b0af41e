import type { Scenario } from '../scenario/schema.ts';
import { UlcCmdType, type DbwCommand } from '../vehicle/command.ts';
import type { Cycle } from './outbox.ts';

/** What decides the commands of each cycle. */
export interface Controller {
  /** Strict mode sets `aborted`, and the controller then brings the vehicle to a stop. */
  readonly state: { aborted: boolean };
  configure(scenario: Scenario): void;
  /** At each frame, before the cycles that woke in it: sets the vehicle's reports on their way back. False to wait. */
  sense(): boolean;
  /** Runs a cycle, and gives its messages, whose times it need not fill in. Null to wait, and be asked again. */
  decide(cycle: Readonly<Cycle>): readonly Float64Array[] | null;
  /** After either of those: when the next cycle is due, where the controller has timers of its own. */
  wakeS?: number | null;
  /** It also wakes when reports arrive. Most of its cycles then only take those in, so only one that sends is work. */
  readonly listens?: boolean;
  /** When the next will, on its clock. */
  readonly arrivalS?: number;
  describe(): object;
}

/** What becomes of a command once strict mode has given up: it still steers, and brings the vehicle to a stop. */
export function standStill(command: DbwCommand): void {
  const { ulc } = command;
  ulc.fresh = ulc.enable = true;
  ulc.cmdType = UlcCmdType.velocity;
  ulc.cmd = command.gearRequest = command.driveModeRequest = 0;
  command.brake.enable = command.throttle.enable = false;
}
