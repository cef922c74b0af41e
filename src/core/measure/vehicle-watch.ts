import { GEAR_NAMES, UlcCmdType, type DbwCommand } from '../vehicle/command.ts';
import { nameOfReason } from '../vehicle/dbw-state.ts';
import type { Polaris } from '../vehicle/polaris.ts';
import type { Part } from '../kernel/part.ts';
import type { EventLog } from '../kernel/event-log.ts';
import type { RunEvent } from '../kernel/events.ts';
import { MOVING_MPS } from './stop-watch.ts';
import type { Disengagement } from './summary.ts';

const DISENGAGED = 'Disengaged until it is enabled again: ';

export function disengagementOf({ step, title }: RunEvent, stepHz: number): Disengagement {
  const explanation = 'Under dbw.system_sync_mode 2, no command acts from here until the system is enabled again.';
  return { timeS: step / stepHz, reason: title.slice(DISENGAGED.length), explanation };
}

/** Turns changes in the vehicle into events. */
export class VehicleWatch implements Part {
  readonly id = 'vehicle-events';
  readonly version = 1;
  readonly role = 'account';
  readonly state = { gear: 0, braking: false, overridden: false, tripped: false, wasEnabled: false };
  private readonly events: EventLog;
  private readonly polaris: Polaris;
  private readonly command: DbwCommand;

  constructor(events: EventLog, polaris: Polaris, command: DbwCommand) {
    this.polaris = polaris;
    this.command = command;
    this.events = events;
    this.state.gear = polaris.state.gear;
  }

  step(step: number): void {
    const { state, events, polaris, command } = this;
    const { gear, groundedWheels, wheels, dbw, collision } = polaris.state;
    if (groundedWheels < wheels.length && !collision) events.note('airborne', step, 1);
    if (gear !== state.gear) events.add('gear', step, `Shifted from ${GEAR_NAMES[state.gear]} to ${GEAR_NAMES[gear]}`);
    if (dbw.overridden && !state.overridden) events.add('override', step, 'The driver overrode drive-by-wire');
    if (dbw.tripped && !state.tripped) {
      events.add('disengage', step, DISENGAGED + nameOfReason(dbw.reasonDisengage));
    }

    const braking = dbw.timeoutBraking || asksToStop(command);
    if (braking && !state.braking && Math.abs(polaris.speed()) > MOVING_MPS) {
      events.add('brake', step, `Braking from ${Math.abs(polaris.speed()).toFixed(1)} m/s`);
    }
    state.gear = gear;
    state.braking = braking;
    state.overridden = dbw.overridden;
    state.tripped = dbw.tripped;
    state.wasEnabled ||= dbw.enabled;
  }
}

/** The onset is the command's, not the pressure's, so that a slower brake shows as a longer stop. */
function asksToStop({ brake, ulc, driver }: DbwCommand): boolean {
  const stopsBySpeed = ulc.enable && ulc.cmdType === UlcCmdType.velocity && ulc.cmd === 0;
  return stopsBySpeed || (brake.enable && brake.cmd > 0) || driver.brake > 0;
}
