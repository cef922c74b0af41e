import { Edge, Stream } from '../link/message.ts';
import type { DbwCommand } from '../vehicle/command.ts';

/** Held values stay. Whatever was true of the last step only is cleared. */
export function clearInbox(inbox: DbwCommand): void {
  const { steering, brake, throttle, ulc } = inbox;
  steering.fresh = brake.fresh = throttle.fresh = ulc.fresh = false;
  steering.clear = brake.clear = throttle.clear = ulc.clear = false;
  inbox.gearRequest = inbox.driveModeRequest = inbox.driver.gear = 0;
  inbox.enableRequest = inbox.disableRequest = false;
}

/** Raises one-shot requests. Where several meet in a step, call this newest first: the newest value wins. */
export function raiseEdges(inbox: DbwCommand, edges: number, gear: number, driveMode: number): void {
  if (edges & Stream.steering) inbox.steering.clear = true;
  if (edges & Stream.brake) inbox.brake.clear = true;
  if (edges & Stream.throttle) inbox.throttle.clear = true;
  if (edges & Stream.ulc) inbox.ulc.clear = true;
  if (edges & Edge.gear) inbox.gearRequest ||= gear;
  if (edges & Edge.driveMode) inbox.driveModeRequest ||= driveMode;
  if (edges & Edge.disable && !inbox.enableRequest) inbox.disableRequest = true;
  if (edges & Edge.enable && !inbox.disableRequest) inbox.enableRequest = true;
}
