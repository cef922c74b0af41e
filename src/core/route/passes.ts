/** Lays out a route over a field: passes along its rows, to and fro, joined by turns that are driven forwards. */
import { atan2, cos, sin } from '../math/elementary.ts';
import type { Point, Span } from '../world/outline.ts';
import { fromRows, type Plot } from '../world/plot.ts';
import { RouteLine } from './line.ts';
import type { Waypoint } from './waypoints.ts';

export interface PassOptions {
  readonly spacingM: number;
  readonly turnRadiusM: number;
  /** The distance over which a turn passes from one curvature to the next. */
  readonly easeM: number;
  /** To the left of the AB line. */
  readonly offsetM: number;
}

export interface Passes {
  readonly waypoints: Waypoint[];
  readonly count: number;
  /** The length that a bay or a hole cuts off from one sweep across the field, as a share of all there is to drive. */
  readonly missedShare: number;
  /** How many turns go over the boundary. */
  readonly turnsOutside: number;
}

interface Pass {
  readonly leftM: number;
  readonly span: Span;
}

/** Shorter than the vehicle, a pass is not worth two turns. */
const MIN_PASS_M = 4;
/** Between the points of an arc. On a radius of 6 m the chord is then within 2 cm of it. */
const ARC_STEP_M = 0.9;
const EASE_SAMPLES = 64;

export function layPasses(plot: Plot, options: PassOptions): Passes {
  const lines = linesOf(plot, options);
  const passes = longestSweep(lines);
  const points: Waypoint[] = [];
  let turnsOutside = 0;
  passes.forEach(({ leftM, span }, i) => {
    const [fromM, toM] = i % 2 === 0 ? span : [span[1], span[0]];
    points.push({ xM: fromM, yM: leftM, turn: i > 0 }, { xM: toM, yM: leftM, turn: false });
    if (i + 1 === passes.length) return;
    const turn = turnBetween(passes[i], passes[i + 1], i % 2 === 0 ? 1 : -1, options);
    if (turn.slice(1, -1).some((point) => !plot.inRows.contains(point))) turnsOutside++;
    points.push(...turn.map((point) => ({ ...point, turn: true })));
  });

  const isNew = (point: Point, i: number): boolean => point.xM !== points[i - 1]?.xM || point.yM !== points[i - 1].yM;
  const waypoints = points.filter(isNew).map((point) => ({ ...point, ...fromRows(plot.plan.rows, point) }));
  const missedShare = 1 - lengthOf(passes) / (lengthOf(lines.flat()) || 1);
  return { waypoints, count: passes.length, missedShare, turnsOutside };
}

/** How far beyond the ends of two passes, side by side, the turn between them reaches. */
export function turnDepthM(options: PassOptions): number {
  const besideAt = (leftM: number): Pass => ({ leftM, span: [0, 0] });
  return Math.max(...turnBetween(besideAt(0), besideAt(options.spacingM), 1, options).map(({ xM }) => xM));
}

function lengthOf(passes: readonly Pass[]): number {
  return passes.reduce((sum, { span }) => sum + span[1] - span[0], 0);
}

/** Each line across the field from right to left, in the pieces that lie within the headland. */
function linesOf({ inRows, plan }: Plot, { spacingM, offsetM }: PassOptions): Pass[][] {
  const { southM, northM } = inRows.bounds;
  const lines: Pass[][] = [];
  // A line that lies on the boundary is left out, whichever way it was rounded.
  const marginM = 0.01;
  for (let i = Math.ceil((southM + marginM - offsetM) / spacingM); i * spacingM + offsetM < northM - marginM; i++) {
    const leftM = i * spacingM + offsetM;
    const spans = inRows.spans(leftM, plan.headlandM).filter(([fromM, toM]) => toM - fromM >= MIN_PASS_M);
    lines.push(spans.map((span) => ({ leftM, span })));
  }
  return lines;
}

/** The longest chain of pieces, one from each line, in which each lies alongside the one before. */
function longestSweep(lines: readonly Pass[][]): Pass[] {
  interface Link {
    readonly pass: Pass;
    readonly totalM: number;
    readonly before: Link | undefined;
  }
  const longer = (a: Link | undefined, b: Link): Link => (a && a.totalM >= b.totalM ? a : b);
  let best: Link | undefined;
  let previous: Link[] = [];
  for (const line of lines) {
    previous = line.map((pass) => {
      const [fromM, toM] = pass.span;
      const beside = previous.filter(({ pass: { span } }) => span[0] < toM && span[1] > fromM);
      const before = beside.reduce<Link | undefined>(longer, undefined);
      return { pass, before, totalM: (before?.totalM ?? 0) + toM - fromM };
    });
    best = previous.reduce<Link | undefined>(longer, best);
  }
  const passes: Pass[] = [];
  for (let link = best; link; link = link.before) passes.push(link.pass);
  return passes.reverse();
}

/** Passes closer than the turning circle need a bulb, which first swings away from the next pass by this angle. */
function swingRad(gapM: number, radiusM: number): number {
  const cosine = Math.min((radiusM + gapM / 2) / (2 * radiusM), 1);
  return atan2(Math.sqrt(1 - cosine * cosine), cosine);
}

/** It begins level with whichever pass ends farther out. `way` is 1 at the far end of the rows, and -1 at the near one. */
function turnBetween(from: Pass, to: Pass, way: number, { turnRadiusM, easeM }: PassOptions): Point[] {
  const baseM = way > 0 ? Math.max(from.span[1], to.span[1]) : Math.min(from.span[0], to.span[0]);
  const gapM = to.leftM - from.leftM;
  const half = easeM > 0 ? easedHalfTurn(gapM, turnRadiusM, easeM) : halfTurn(gapM, turnRadiusM);
  const mirrored = half.toReversed().slice(easeM === 0 && gapM > 2 * turnRadiusM ? 0 : 1);
  return [
    ...half.map(({ xM, yM }) => ({ xM: baseM + way * xM, yM: from.leftM + yM })),
    ...mirrored.map(({ xM, yM }) => ({ xM: baseM + way * xM, yM: to.leftM - yM })),
  ];
}

/** From the end of a pass, at the origin and heading along x, until the turn heads along y. */
function halfTurn(gapM: number, radiusM: number): Point[] {
  const swing = swingRad(gapM, radiusM);
  const arc = (outM: number, leftM: number, fromRad: number, toRad: number): Point[] => {
    const steps = Math.ceil((Math.abs(toRad - fromRad) * radiusM) / ARC_STEP_M);
    return Array.from({ length: steps }, (_, i) => {
      const angleRad = fromRad + ((toRad - fromRad) * (i + 1)) / steps;
      return { xM: outM + radiusM * cos(angleRad), yM: leftM + radiusM * sin(angleRad) };
    });
  };
  const quarter = Math.PI / 2;
  return [
    { xM: 0, yM: 0 },
    ...arc(0, -radiusM, quarter, quarter - swing),
    ...arc(2 * radiusM * sin(swing), Math.min(gapM / 2, radiusM), -quarter - swing, 0),
  ];
}

/**
 * The same, as far as midway between the passes, with each point the mean of `easeM` of the line around it. That leaves
 * a straight where it is, and makes each step in curvature a ramp.
 */
function easedHalfTurn(gapM: number, radiusM: number, easeM: number): Point[] {
  // The mean of an arc lies within it, by about its length squared over 24 radii.
  const drawnM = (radiusM + Math.sqrt(radiusM * radiusM + (easeM * easeM) / 6)) / 2;
  const half = [{ xM: -easeM, yM: 0 }, ...halfTurn(gapM, drawnM)];
  const line = new RouteLine([...half, ...half.toReversed().map(({ xM, yM }) => ({ xM, yM: gapM - yM }))]);
  const lengthM = (line.lengthM - easeM) / 2;
  const steps = Math.ceil(lengthM / ARC_STEP_M);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const mean = { xM: 0, yM: 0 };
    for (let i = 0.5; i < EASE_SAMPLES; i++) {
      const { xM, yM } = line.pointAt((lengthM * step) / steps + (easeM * i) / EASE_SAMPLES);
      mean.xM += (xM + easeM / 2) / EASE_SAMPLES;
      mean.yM += yM / EASE_SAMPLES;
    }
    return step === 0 ? { xM: 0, yM: 0 } : mean;
  });
}
