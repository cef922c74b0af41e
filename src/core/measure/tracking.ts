import type { Channel } from '../kernel/channel.ts';
import type { Part } from '../kernel/part.ts';
import { atan2, cos, sin } from '../math/elementary.ts';
import { hypot } from '../math/scalar.ts';
import { countAtOrBelow } from '../math/search.ts';
import type { Course } from '../route/course.ts';
import { Place, REACH_M } from '../route/place.ts';
import type { InForce } from '../scenario/amend.ts';
import { hasRoute, pathCourse } from '../scenario/route.ts';
import type { Scenario } from '../scenario/schema.ts';
import { siteOf } from '../scenario/site.ts';
import type { Survey } from '../scenario/survey.ts';
import { sourceOf } from '../scenario/traits.ts';
import type { Observation, Polaris } from '../vehicle/polaris.ts';
import { plural } from '../wording.ts';

// prettier-ignore
export const TRACKING_SIGNALS: readonly Channel[] = [
  { key: 'controller.pathErrorM', unit: 'm', aggregate: 'level', meaning: "The distance from the route, or else from a path controller's waypoints." },
];

// prettier-ignore
export const ROUTE_SIGNALS: readonly Channel[] = [
  { key: 'route.crossTrackM', unit: 'm', aggregate: 'level', meaning: 'How far the scored point is to the left of the route.' },
  { key: 'route.headingErrorRad', unit: 'rad', aggregate: 'level', meaning: "How far the nose points to the left of the route's direction." },
  { key: 'route.progressM', unit: 'm', aggregate: 'total', meaning: 'The distance along the route, with every lap of a loop.' },
  { key: 'route.inTurn', unit: '', aggregate: 'state', states: ['row', 'turn'], meaning: 'Whether that place is in a row (0) or a turn (1).' },
  { key: 'route.row', unit: '', aggregate: 'state', meaning: 'The row being driven or last left, from 1.' },
];

/** How a run kept to its route, or else to its path controller's waypoints. */
export interface RouteSummary {
  /** One lap of a loop. */
  lengthM: number;
  /** Where it was first beside the route. Null if it stayed beyond one end or the other. */
  joinedAtM?: number | null;
  /** The farthest that it came. */
  progressM: number;
  waypointsLeft: number;
  /** Null where it drove no row, or no turn. */
  rowMaxErrorM: number | null;
  turnMaxErrorM: number | null;
}

/** Why a figure or a signal means nothing, if it is about a route that the vehicle was never beside. */
export function whyOffRoute(route: RouteSummary | null | undefined, key: string): string | undefined {
  if (route?.joinedAtM !== null || !/^(route\.|path\.|controller\.pathErrorM$)/.test(key)) return undefined;
  return `The vehicle ${describeMiss(route)}. Check vehicle.start, and the order of the waypoints.`;
}

function describeMiss({ progressM }: RouteSummary): string {
  return progressM > 0 ? "began past the route's end, and drove none of it" : "never reached the route's start";
}

export function describeProgress(route: RouteSummary): string {
  const { lengthM, joinedAtM = 0, progressM, waypointsLeft } = route;
  if (joinedAtM === null) return describeMiss(route);
  const joined = joinedAtM > REACH_M ? `joined at ${joinedAtM.toFixed(1)} m, ` : '';
  const left = waypointsLeft === 0 ? 'every waypoint passed' : `ended with ${plural(waypointsLeft, 'waypoint')} left`;
  return `${joined}${progressM.toFixed(1)} m of ${lengthM.toFixed(1)} m, ${left}`;
}

/** The route's direction is that of a chord twice this long, so that it does not jump at each point. */
const TANGENT_M = 1;
/** A waypoint counts as passed from this far short of it. */
const REACHED_M = 1;
const REAR_AXLE = { forwardM: 0, leftM: 0 };

/** Scores whoever drives, by the true pose. */
export class Tracking implements Part<InForce> {
  readonly id = 'tracking';
  readonly version = 1;
  readonly role = 'account';
  readonly signals = TRACKING_SIGNALS;
  private readonly place = new Place();
  /** `joinedAtM`, and the greatest errors in rows and in turns, are -1 until there has been one. */
  readonly state = {
    route: this.place.state,
    steps: 0,
    squaresM2: 0,
    maxErrorM: 0,
    joinedAtM: -1,
    farthestM: 0,
    worstM: [-1, -1],
  };
  private readonly polaris: Polaris;
  private readonly survey: Survey | undefined;
  private readonly tidiesWaypoints: boolean;
  private readonly pose: Observation = { xM: 0, yM: 0, yawRad: 0, speedMps: 0 };
  private course: Course | null = null;
  private point = REAR_AXLE;
  private hasRoute = false;
  private lookaheadM = 0;

  constructor(polaris: Polaris, survey: Survey | undefined, tidiesWaypoints: boolean) {
    this.polaris = polaris;
    this.survey = survey;
    this.tidiesWaypoints = tidiesWaypoints;
  }

  configure({ scenario }: InForce): void {
    const route = siteOf({ scenario, survey: this.survey }).course;
    this.course = route ?? (sourceOf(scenario).followsPath ? pathCourse(scenario, !this.tidiesWaypoints) : null);
    this.hasRoute = route !== null;
    this.point = route ? scenario.route.point : REAR_AXLE;
    this.lookaheadM = scenario.controller.lookaheadM;
    if (!this.course) return;
    this.place.line = this.course.line;
    // The start is scored too. Later, the place is state, and a snapshot has it.
    if (this.state.steps === 0 && this.slides) this.locate();
  }

  step(): void {
    if (!this.course) return;
    const { state } = this;
    this.locate();
    const { errorM } = state.route;
    const inTurn = this.edgesPassed() % 2;
    state.steps++;
    state.squaresM2 += errorM * errorM;
    state.maxErrorM = Math.max(state.maxErrorM, errorM);
    state.worstM[inTurn] = Math.max(state.worstM[inTurn], errorM);
    state.farthestM = Math.max(state.farthestM, this.progressM());
    if (state.joinedAtM < 0 && this.isBeside()) state.joinedAtM = this.progressM();
  }

  sample(row: Float64Array, at: number): void {
    row[at] = this.state.route.errorM;
  }

  /** The part that gives the `route` signals, whose places are not among the released ones. */
  routePart(scenario: Scenario): Part<InForce> | null {
    if (!hasRoute(scenario.route) && !(this.tidiesWaypoints && sourceOf(scenario).followsPath)) return null;
    const sample = (row: Float64Array, at: number): void => this.sampleRoute(row, at);
    return { id: 'route', version: 1, role: 'account', state: {}, signals: ROUTE_SIGNALS, sample };
  }

  /** Null where there was nothing to keep to. */
  summary(): RouteSummary | null {
    const { course, state } = this;
    if (!course || state.steps === 0) return null;
    const reachedM = state.farthestM + REACHED_M + Math.max(0, -this.point.forwardM);
    const [rowMaxErrorM, turnMaxErrorM] = state.worstM.map((errorM) => (errorM < 0 ? null : errorM));
    const waypointsLeft = course.passedAtM.length - countAtOrBelow(course.passedAtM, reachedM);
    const { lengthM } = course.line;
    const joinedAtM = state.joinedAtM < 0 ? null : state.joinedAtM;
    return { lengthM, joinedAtM, progressM: state.farthestM, waypointsLeft, rowMaxErrorM, turnMaxErrorM };
  }

  private get slides(): boolean {
    return this.hasRoute || this.tidiesWaypoints;
  }

  private locate(): void {
    const { place } = this;
    const at = this.observe();
    if (this.slides) place.slide(at, REACH_M, true);
    else place.stepOn(at, this.lookaheadM);
    if (this.hasRoute) place.state.errorM = Math.abs(this.crossTrackM(at));
  }

  private observe(): Observation {
    const { pose, point } = this;
    this.polaris.observe(pose);
    if (point.forwardM === 0 && point.leftM === 0) return pose;
    pose.xM += point.forwardM * cos(pose.yawRad) - point.leftM * sin(pose.yawRad);
    pose.yM += point.forwardM * sin(pose.yawRad) + point.leftM * cos(pose.yawRad);
    return pose;
  }

  /** Before the route's start and past its end, this is measured square to the line, so an overrun is no error. */
  private crossTrackM(at: Observation): number {
    const { leg, stationM, line, state } = this.place;
    const eastM = at.xM - leg.xM - leg.dx * state.alongM;
    const northM = at.yM - leg.yM - leg.dy * state.alongM;
    const beside = state.alongM > 0 && state.alongM < leg.lengthM;
    const atAnEnd = line.lapM === 0 && (stationM === 0 || stationM === line.lengthM);
    const { dx, dy } = atAnEnd ? line.ends[Number(stationM > 0)] : leg;
    if (beside || atAnEnd) return northM * dx - eastM * dy;
    const tangent = line.chord(stationM - TANGENT_M, stationM + TANGENT_M);
    return (northM * tangent.xM - eastM * tangent.yM < 0 ? -1 : 1) * hypot(eastM, northM);
  }

  /** Beyond its ends a route's error is 0 all along its line, which shows nothing. Waypoints have no such rule. */
  private isBeside(): boolean {
    const { leg, stationM, line } = this.place;
    if (!this.hasRoute || line.lapM > 0) return true;
    const { xM, yM } = this.pose;
    const shortM = (leg.xM - xM) * line.ends[0].dx + (leg.yM - yM) * line.ends[0].dy;
    return stationM < line.lengthM && (stationM > 0 || shortM <= REACHED_M);
  }

  private progressM(): number {
    const { stationM, line, state } = this.place;
    return stationM + state.laps * line.lapM;
  }

  /** Odd within a turn. */
  private edgesPassed(): number {
    return countAtOrBelow(this.course!.turnEdgesM, this.place.stationM);
  }

  private sampleRoute(row: Float64Array, at: number): void {
    // A branch may have taken the waypoints away, or shortened them since the last step.
    if (!this.course || !this.place.leg) return void row.fill(NaN, at, at + ROUTE_SIGNALS.length);
    const { line, stationM } = this.place;
    const pose = this.observe();
    const { xM, yM } = line.chord(stationM - TANGENT_M, stationM + TANGENT_M);
    const [noseX, noseY] = [cos(pose.yawRad), sin(pose.yawRad)];
    const edges = this.edgesPassed();
    const beginsInTurn = this.course.turnEdgesM[0] <= 0;
    row[at] = this.crossTrackM(pose);
    row[at + 1] = atan2(xM * noseY - yM * noseX, xM * noseX + yM * noseY);
    row[at + 2] = this.progressM();
    row[at + 3] = edges % 2;
    row[at + 4] = Math.max(1, (edges >> 1) + (beginsInTurn ? 0 : 1));
  }
}
