import { cos, sin } from '../math/elementary.ts';
import { along, distance, RouteLine, type Leg } from './line.ts';
import type { Waypoint } from './waypoints.ts';

interface Motion extends Waypoint {
  readonly yawRad: number;
  readonly speedMps: number;
}

/** Where a route doubles back on itself, a leg that runs against the vehicle's travel counts as this much farther off. */
const AGAINST_M = 0.5;
/** Slower than this, backwards, the vehicle is only settling. */
const REVERSING_MPS = 0.1;
/** How far along the route a scored place is looked for. */
export const REACH_M = 4;
const MAX_REACH_M = 30;

/**
 * A vehicle's place on a route. It slides along the route and never jumps to whatever is nearest, so a route may cross
 * itself, and a vehicle in the wrong row is far from the right one.
 */
export class Place {
  readonly state = { leg: 0, alongM: 0, errorM: 0, laps: 0 };
  line = new RouteLine([]);

  get leg(): Leg {
    return this.line.legs[this.state.leg];
  }

  /** Within the present lap. */
  get stationM(): number {
    return this.leg.stationM + this.state.alongM;
  }

  /** Moves to the nearest leg within `reachM` along the route: ahead, and behind too if `bothWays`. */
  slide(at: Motion, reachM: number, bothWays: boolean): void {
    const { state } = this;
    const { legs, lapM } = this.line;
    const way = at.speedMps < -REVERSING_MPS ? -1 : 1;
    const travelX = way * cos(at.yawRad);
    const travelY = way * sin(at.yawRad);
    const costOf = (leg: Leg): number => distance(leg, at) + (leg.dx * travelX + leg.dy * travelY < 0 ? AGAINST_M : 0);

    state.leg = Math.min(state.leg, legs.length - 1);
    for (let from = -1; from !== state.leg;) {
      from = state.leg;
      state.alongM = along(legs[from], at);
      state.errorM = distance(legs[from], at);
      // A vehicle that cuts a square corner by some distance skips twice that much of the route.
      const withinM = Math.min(reachM + Math.min(2 * state.errorM, MAX_REACH_M), lapM > 0 ? lapM / 2 : Infinity);
      this.moveToCheapest(costOf, withinM, bothWays);
    }
  }

  /** How model 1 moved on: a leg at a time, so that a step backwards in the route stops it for good. */
  stepOn(at: Waypoint, lookaheadM: number): void {
    const { state } = this;
    const { legs } = this.line;
    state.leg = Math.min(state.leg, legs.length - 1);
    for (let tries = legs.length; tries > 0; tries--) {
      const leg = legs[state.leg];
      state.alongM = along(leg, at);
      state.errorM = distance(leg, at);
      if (leg.next < 0 || leg.lengthM - state.alongM > lookaheadM) return;
      if (state.alongM < leg.lengthM && distance(legs[leg.next], at) > state.errorM) return;
      state.leg = leg.next;
    }
  }

  private moveToCheapest(costOf: (leg: Leg) => number, withinM: number, bothWays: boolean): void {
    const { state } = this;
    const { legs, loopsTo } = this.line;
    const { leg: from, laps: fromLap, alongM } = state;
    let least = costOf(legs[from]);
    const consider = (leg: number, laps: number): number => {
      const cost = costOf(legs[leg]);
      if (cost < least) [least, state.leg, state.laps] = [cost, leg, laps];
      return legs[leg].lengthM;
    };

    for (let leg = from, laps = fromLap, gapM = legs[from].lengthM - alongM; gapM <= withinM && legs[leg].next >= 0;) {
      if (legs[leg].next <= leg) laps++;
      leg = legs[leg].next;
      gapM += consider(leg, laps);
    }
    for (let leg = from, laps = fromLap, gapM = alongM; bothWays && gapM <= withinM;) {
      if (leg === loopsTo && laps > 0) [leg, laps] = [legs.length, laps - 1];
      if (--leg < 0) break;
      gapM += consider(leg, laps);
    }
  }
}
