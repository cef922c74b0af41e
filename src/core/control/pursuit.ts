import { cos, sin } from '../math/elementary.ts';
import { clamp } from '../math/scalar.ts';
import { Place } from '../route/place.ts';
import { pathCourse } from '../scenario/route.ts';
import { siteOf } from '../scenario/site.ts';
import type { Surveyed } from '../scenario/survey.ts';
import { SteeringCmdType, type DbwCommand } from '../vehicle/command.ts';
import type { Observation } from '../vehicle/polaris.ts';

/** The most that ds_dbw's curvature command carries, 1/m. */
const MAX_CURVATURE = 0.2;
/** The approach to the last waypoint. It is gentler than the speed controller's own limit, so that it can be kept. */
const STOPPING_MPS2 = 0.7;
const ARRIVED_M = 0.3;

/** How the `path` controller follows its own waypoints, or else the scenario's route. */
export class Pursuit {
  private readonly place = new Place();
  readonly state = this.place.state;
  private readonly tidiesWaypoints: boolean;
  private lookaheadM = 0;
  private slides = false;

  constructor(tidiesWaypoints: boolean) {
    this.tidiesWaypoints = tidiesWaypoints;
  }

  configure(surveyed: Surveyed): void {
    const { scenario } = surveyed;
    const route = scenario.controller.waypoints.length === 0 ? siteOf(surveyed).course : null;
    this.place.line = (route ?? pathCourse(scenario, !this.tidiesWaypoints)).line;
    this.slides = this.tidiesWaypoints || route !== null;
    this.lookaheadM = scenario.controller.lookaheadM;
  }

  /** Pure pursuit: steers along the arc that leaves the rear axle and meets the route one lookahead further on. */
  steer(seen: Observation, command: DbwCommand): void {
    const { state, place } = this;
    const { legs } = place.line;
    if (this.slides) place.slide(seen, this.lookaheadM, false);
    else place.stepOn(seen, this.lookaheadM);
    let leg = legs[state.leg];
    const toGoM = leg.lengthM - state.alongM + leg.remainingM;
    let aheadM = state.alongM + this.lookaheadM;
    for (let tries = legs.length; tries > 0 && aheadM > leg.lengthM && leg.next >= 0; tries--) {
      aheadM -= leg.lengthM;
      leg = legs[leg.next];
    }
    if (this.slides && aheadM > leg.lengthM && leg.next < 0) [aheadM, leg] = [aheadM - leg.lengthM, place.line.ends[1]];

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
