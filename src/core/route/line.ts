import { clamp, hypot } from '../math/scalar.ts';
import { countAtOrBelow } from '../math/search.ts';
import { distanceBetween, type Waypoint } from './waypoints.ts';

export interface Leg {
  readonly xM: number;
  readonly yM: number;
  /** A unit vector along it. */
  readonly dx: number;
  readonly dy: number;
  readonly lengthM: number;
  /** The length of all the legs before it. */
  readonly stationM: number;
  /** The length of all the legs after it. Infinite in a loop. */
  remainingM: number;
  /** The following leg, or -1. */
  next: number;
}

/** The way a route goes on beyond an end is taken over this much, since one short leg may be mostly noise. */
const END_M = 3;

/** A route as straight legs. A station is a distance along it from its first point. */
export class RouteLine {
  readonly legs: Leg[] = [];
  readonly lengthM: number;
  /** The length of one lap, or 0 where the route ends. */
  readonly lapM: number = 0;
  /** The leg to which the last one leads, or -1. */
  readonly loopsTo: number = -1;
  private readonly stationsM: number[];
  /** Legs of no length at the start and at the end, which point the way that the route goes there. */
  readonly ends: readonly Leg[] = [];

  /** In a loop, the last point is the same as point `loopsTo`. */
  constructor(points: readonly Waypoint[], loopsTo = -1) {
    const { legs } = this;
    let stationM = 0;
    for (let i = 1; i < points.length; i++) {
      legs.push({ ...legBetween(points[i - 1], points[i], stationM), next: i });
      stationM += legs[i - 1].lengthM;
    }
    this.lengthM = stationM;
    this.stationsM = legs.map((leg) => leg.stationM);
    if (legs.length === 0) return;
    const [first, last] = [points[0], points[points.length - 1]];
    const ahead = points.find((_, i) => (legs[i]?.stationM ?? Infinity) >= END_M)!;
    const behind = legs.findLast((leg) => stationM - leg.stationM >= END_M) ?? first;
    this.ends = [
      { ...legBetween(first, ahead, 0), lengthM: 0 },
      { ...legBetween(behind, last, stationM), xM: last.xM, yM: last.yM, lengthM: 0 },
    ];

    if (loopsTo >= 0 && legs.slice(loopsTo).some((leg) => leg.lengthM > 0)) {
      this.loopsTo = loopsTo;
      this.lapM = stationM - legs[loopsTo].stationM;
    }
    legs[legs.length - 1].next = this.loopsTo;
    legs[legs.length - 1].remainingM = this.loopsTo < 0 ? 0 : Infinity;
    for (let i = legs.length - 2; i >= 0; i--) legs[i].remainingM = legs[i + 1].remainingM + legs[i + 1].lengthM;
  }

  /** Beyond an end, the line goes straight on, or round its loop. */
  pointAt(stationM: number): Waypoint {
    const { lapM, lengthM } = this;
    const wraps = lapM > 0 && (stationM > lengthM || (stationM < 0 && this.loopsTo === 0));
    const atM = wraps ? stationM - lapM * Math.ceil((stationM - lengthM) / lapM) : stationM;
    const within = atM >= 0 && atM <= lengthM;
    const leg = within ? this.legs[countAtOrBelow(this.stationsM, atM) - 1] : this.ends[Number(atM > 0)];
    return { xM: leg.xM + leg.dx * (atM - leg.stationM), yM: leg.yM + leg.dy * (atM - leg.stationM) };
  }

  /** The vector from one station to another. */
  chord(fromM: number, toM: number): Waypoint {
    const from = this.pointAt(fromM);
    const to = this.pointAt(toM);
    return { xM: to.xM - from.xM, yM: to.yM - from.yM };
  }
}

function legBetween(from: Waypoint, to: Waypoint, stationM: number): Leg {
  const { xM, yM } = from;
  const lengthM = distanceBetween(from, to);
  const [dx, dy] = lengthM > 0 ? [(to.xM - xM) / lengthM, (to.yM - yM) / lengthM] : [1, 0];
  return { xM, yM, dx, dy, lengthM, stationM, remainingM: 0, next: -1 };
}

/** How far along a leg its nearest point to `at` lies. */
export function along(leg: Leg, at: Waypoint): number {
  return clamp((at.xM - leg.xM) * leg.dx + (at.yM - leg.yM) * leg.dy, 0, leg.lengthM);
}

export function distance(leg: Leg, at: Waypoint): number {
  const alongM = along(leg, at);
  return hypot(leg.xM + leg.dx * alongM - at.xM, leg.yM + leg.dy * alongM - at.yM);
}
