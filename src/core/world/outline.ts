/** The shape of a field: an outer ring, less any holes. */
import { clamp, hypot } from '../math/scalar.ts';
import type { Bounds } from './surface-map.ts';

export interface Point {
  readonly xM: number;
  readonly yM: number;
}

/** The last point leads back to the first. */
export type Ring = readonly Point[];
export type Span = readonly [fromM: number, toM: number];
type Edge = readonly [from: Point, to: Point];

const MAX_BANDS = 256;

export class Outline {
  readonly rings: readonly Ring[];
  readonly bounds: Bounds;
  /** The edges that reach into each of some equal bands, from south to north, so that a test need not try them all. */
  readonly #bands: Edge[][];
  readonly #bandsPerM: number;

  constructor(rings: readonly Ring[]) {
    const edges = rings.flatMap(edgesOf);
    this.rings = rings;
    this.bounds = boundsOf(rings.flat());
    this.#bands = Array.from({ length: Math.min(edges.length, MAX_BANDS) }, () => []);
    this.#bandsPerM = this.#bands.length / Math.max(this.bounds.northM - this.bounds.southM, 1);
    for (const edge of edges) {
      const [first, last] = [this.#bandAt(edge[0].yM), this.#bandAt(edge[1].yM)];
      for (let band = Math.min(first, last); band <= Math.max(first, last); band++) this.#bands[band].push(edge);
    }
  }

  contains({ xM, yM }: Point): boolean {
    const { westM, eastM, southM, northM } = this.bounds;
    if (xM < westM || xM > eastM || yM < southM || yM > northM) return false;
    const edges = this.#bands[this.#bandAt(yM)];
    let inside = false;
    for (let i = 0; i < edges.length; i++) {
      const from = edges[i][0];
      const to = edges[i][1];
      if (from.yM > yM === to.yM > yM) continue;
      if (xM < from.xM + ((to.xM - from.xM) * (yM - from.yM)) / (to.yM - from.yM)) inside = !inside;
    }
    return inside;
  }

  /** The stretches of x, from west to east, in which the line at `yM` is inside and at least `insetM` from every edge. */
  spans(yM: number, insetM: number): Span[] {
    const crossingsM = this.#bands[this.#bandAt(yM)].flatMap((edge) => crossing(edge, yM) ?? []).sort((a, b) => a - b);
    const bands = insetM > 0 ? this.#bands.slice(this.#bandAt(yM - insetM), this.#bandAt(yM + insetM) + 1) : [];
    const barred = [...new Set(bands.flat())].map((edge) => within(edge, yM, insetM)).sort((a, b) => a[0] - b[0]);

    const spans: Span[] = [];
    for (let i = 0; i + 1 < crossingsM.length; i += 2) {
      let fromM = crossingsM[i];
      for (const [startM, endM] of barred) {
        if (startM >= crossingsM[i + 1]) break;
        if (startM > fromM) spans.push([fromM, startM]);
        fromM = Math.max(fromM, endM);
      }
      if (fromM < crossingsM[i + 1]) spans.push([fromM, crossingsM[i + 1]]);
    }
    return spans;
  }

  #bandAt(yM: number): number {
    return clamp(Math.floor((yM - this.bounds.southM) * this.#bandsPerM), 0, this.#bands.length - 1) | 0;
  }
}

export function boundsOf(points: readonly Point[]): Bounds {
  const bounds = { westM: Infinity, eastM: -Infinity, southM: Infinity, northM: -Infinity };
  for (const { xM, yM } of points) {
    bounds.westM = Math.min(bounds.westM, xM);
    bounds.eastM = Math.max(bounds.eastM, xM);
    bounds.southM = Math.min(bounds.southM, yM);
    bounds.northM = Math.max(bounds.northM, yM);
  }
  return bounds;
}

export function areaOf(ring: Ring): number {
  return Math.abs(edgesOf(ring).reduce((sum, edge) => sum + side(edge, ring[0]), 0)) / 2;
}

/** A place where a ring crosses itself or another. Edges that only touch do not cross. */
export function findCrossing(rings: readonly Ring[]): Point | null {
  const edges = rings
    .flatMap(edgesOf)
    .map(([from, to]): Edge => (from.xM <= to.xM ? [from, to] : [to, from]))
    .sort((a, b) => a[0].xM - b[0].xM);
  for (let i = 0; i < edges.length; i++) {
    const [from, to] = edges[i];
    for (let j = i + 1; j < edges.length && edges[j][0].xM < to.xM; j++) {
      const before = side(edges[j], from);
      const after = side(edges[j], to);
      if (before * after >= 0 || side(edges[i], edges[j][0]) * side(edges[i], edges[j][1]) >= 0) continue;
      const share = before / (before - after);
      return { xM: from.xM + share * (to.xM - from.xM), yM: from.yM + share * (to.yM - from.yM) };
    }
  }
  return null;
}

export function edgesOf(ring: Ring): Edge[] {
  return ring.map((point, i) => [point, ring[(i + 1) % ring.length]]);
}

/** Twice the area of the triangle, positive where the point is to the left of the edge. */
function side(edge: Edge, point: Point): number {
  const from = edge[0];
  return (edge[1].xM - from.xM) * (point.yM - from.yM) - (edge[1].yM - from.yM) * (point.xM - from.xM);
}

function crossing([from, to]: Edge, yM: number): number | null {
  return from.yM > yM === to.yM > yM ? null : from.xM + ((to.xM - from.xM) * (yM - from.yM)) / (to.yM - from.yM);
}

/** The stretch of the line at `yM` that is within `reachM` of an edge. An empty one lies beyond all others. */
function within(edge: Edge, yM: number, reachM: number): Span {
  const [from, to] = edge;
  const lengthM = hypot(to.xM - from.xM, to.yM - from.yM);
  const endsM: number[] = [];
  for (const end of edge) {
    const halfM = Math.sqrt(reachM * reachM - (yM - end.yM) * (yM - end.yM));
    if (halfM > 0) endsM.push(end.xM - halfM, end.xM + halfM);
  }
  for (const leftM of lengthM > 0 ? [reachM, -reachM] : []) {
    const atM = crossing(edge, yM - (leftM * (to.xM - from.xM)) / lengthM);
    if (atM !== null) endsM.push(atM - (leftM * (to.yM - from.yM)) / lengthM);
  }
  return endsM.length > 0 ? [Math.min(...endsM), Math.max(...endsM)] : [Number.MAX_VALUE, Number.MAX_VALUE];
}
