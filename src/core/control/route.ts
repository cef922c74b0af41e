import { cos, sin } from '../math/elementary.ts';
import { clamp, hypot } from '../math/scalar.ts';
import type { Scenario } from '../scenario/schema.ts';
import { SteeringCmdType, type DbwCommand } from '../vehicle/command.ts';
import type { Observation } from '../vehicle/polaris.ts';

/** The most that ds_dbw's curvature command carries, 1/m. */
const MAX_CURVATURE = 0.2;
/** The approach to the last waypoint. It is gentler than the speed controller's own limit, so that it can be kept. */
const STOPPING_MPS2 = 0.7;
const ARRIVED_M = 0.3;

interface Leg {
  readonly xM: number;
  readonly yM: number;
  /** A unit vector along it. */
  readonly dx: number;
  readonly dy: number;
  readonly lengthM: number;
  /** The length of all the legs after it. Infinite in a loop. */
  remainingM: number;
  /** The following leg, or -1. */
  next: number;
}

/** A vehicle's progress along the waypoints. It only moves forward, so a path may cross itself. */
export class Route {
  readonly state = { leg: 0, alongM: 0, errorM: 0 };
  private legs: Leg[] = [];
  private lookaheadM = 0;

  configure({ controller, vehicle }: Scenario): void {
    const { waypoints, loop, lookaheadM } = controller;
    this.lookaheadM = lookaheadM;
    const [first = vehicle.start] = waypoints;
    const leadIn = waypoints.length < 2 || hypot(first.xM - vehicle.start.xM, first.yM - vehicle.start.yM) > lookaheadM;
    const points = [...(leadIn ? [vehicle.start] : []), ...waypoints, ...(loop ? [first] : [])];

    const legs = points.slice(1).map((to, i): Leg => {
      const { xM, yM } = points[i];
      const lengthM = hypot(to.xM - xM, to.yM - yM);
      const [dx, dy] = lengthM > 0 ? [(to.xM - xM) / lengthM, (to.yM - yM) / lengthM] : [1, 0];
      return { xM, yM, dx, dy, lengthM, remainingM: 0, next: i + 1 };
    });
    this.legs = legs;
    if (legs.length === 0) return;
    const loops = loop && legs.slice(Number(leadIn)).some((leg) => leg.lengthM > 0);
    legs[legs.length - 1].next = loops ? Number(leadIn) : -1;
    legs[legs.length - 1].remainingM = loops ? Infinity : 0;
    for (let i = legs.length - 2; i >= 0; i--) legs[i].remainingM = legs[i + 1].remainingM + legs[i + 1].lengthM;
  }

  /** Finds the vehicle's place on the route, and its distance from it. */
  advance(seen: Observation): void {
    const { state, legs } = this;
    state.leg = Math.min(state.leg, legs.length - 1);
    for (let tries = legs.length; tries > 0; tries--) {
      const leg = legs[state.leg];
      state.alongM = along(leg, seen);
      state.errorM = distance(leg, seen);
      // The vehicle cuts a corner, so near one it belongs to whichever leg is closer.
      if (leg.next < 0 || leg.lengthM - state.alongM > this.lookaheadM) return;
      if (state.alongM < leg.lengthM && distance(legs[leg.next], seen) > state.errorM) return;
      state.leg = leg.next;
    }
  }

  /** Pure pursuit: steers along the arc that leaves the rear axle and meets the route one lookahead further on. */
  pursue(seen: Observation, command: DbwCommand): void {
    const { state, legs } = this;
    this.advance(seen);
    let leg = legs[state.leg];
    const toGoM = leg.lengthM - state.alongM + leg.remainingM;
    let aheadM = state.alongM + this.lookaheadM;
    for (let tries = legs.length; tries > 0 && aheadM > leg.lengthM && leg.next >= 0; tries--) {
      aheadM -= leg.lengthM;
      leg = legs[leg.next];
    }

    const eastM = leg.xM + leg.dx * aheadM - seen.xM;
    const northM = leg.yM + leg.dy * aheadM - seen.yM;
    const cosYaw = cos(seen.yawRad);
    const sinYaw = sin(seen.yawRad);
    const leftM = northM * cosYaw - eastM * sinYaw;
    const behind = (eastM * cosYaw + northM * sinYaw) * command.ulc.cmd < 0;
    const arc = (2 * leftM) / Math.max(eastM * eastM + northM * northM, 1e-6);
    command.steering.cmdType = SteeringCmdType.curvature;
    command.steering.cmd = behind ? (leftM < 0 ? -1 : 1) * MAX_CURVATURE : clamp(arc, -MAX_CURVATURE, MAX_CURVATURE);

    const limitMps = Math.sqrt(2 * STOPPING_MPS2 * Math.max(0, toGoM - ARRIVED_M));
    command.ulc.cmd = clamp(command.ulc.cmd, -limitMps, limitMps);
  }
}

function along(leg: Leg, seen: Observation): number {
  return clamp((seen.xM - leg.xM) * leg.dx + (seen.yM - leg.yM) * leg.dy, 0, leg.lengthM);
}

function distance(leg: Leg, seen: Observation): number {
  const alongM = along(leg, seen);
  return hypot(leg.xM + leg.dx * alongM - seen.xM, leg.yM + leg.dy * alongM - seen.yM);
}
