/** Lays out a route over a field: passes along its rows, to and fro, joined by turns that are driven forwards. */
import { atan2, cos, sin } from '../math/elementary.ts';
import type { Point, Span } from '../world/outline.ts';
import { fromRows, type Plot } from '../world/plot.ts';
import type { Waypoint } from './waypoints.ts';

export interface PassOptions {
  readonly spacingM: number;
  readonly turnRadiusM: number;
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

export function layPasses(plot: Plot, options: PassOptions): Passes {
  const lines = linesOf(plot, options);
  const passes = longestSweep(lines);
  const points: Waypoint[] = [];
  let turnsOutside = 0;
  passes.forEach(({ leftM, span }, i) => {
    const [fromM, toM] = i % 2 === 0 ? span : [span[1], span[0]];
    points.push({ xM: fromM, yM: leftM, turn: i > 0 }, { xM: toM, yM: leftM, turn: false });
    if (i + 1 === passes.length) return;
    const turn = turnBetween(passes[i], passes[i + 1], i % 2 === 0 ? 1 : -1, options.turnRadiusM);
    if (turn.slice(1, -1).some((point) => !plot.inRows.contains(point))) turnsOutside++;
    points.push(...turn.map((point) => ({ ...point, turn: true })));
  });

  const isNew = (point: Point, i: number): boolean => point.xM !== points[i - 1]?.xM || point.yM !== points[i - 1].yM;
  const waypoints = points.filter(isNew).map((point) => ({ ...point, ...fromRows(plot.plan.rows, point) }));
  const missedShare = 1 - lengthOf(passes) / (lengthOf(lines.flat()) || 1);
  return { waypoints, count: passes.length, missedShare, turnsOutside };
}

/** How far beyond the ends of two passes, side by side, the turn between them reaches. */
export function turnDepthM({ spacingM, turnRadiusM }: PassOptions): number {
  return turnRadiusM * (1 + 2 * sin(swingRad(spacingM, turnRadiusM)));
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
function turnBetween(from: Pass, to: Pass, way: number, radiusM: number): Point[] {
  const baseM = way > 0 ? Math.max(from.span[1], to.span[1]) : Math.min(from.span[0], to.span[0]);
  const gapM = to.leftM - from.leftM;
  const swing = swingRad(gapM, radiusM);
  const arc = (outM: number, leftM: number, fromRad: number, toRad: number): Point[] => {
    const steps = Math.ceil((Math.abs(toRad - fromRad) * radiusM) / ARC_STEP_M);
    return Array.from({ length: steps }, (_, i) => {
      const angleRad = fromRad + ((toRad - fromRad) * (i + 1)) / steps;
      return { xM: outM + radiusM * cos(angleRad), yM: leftM + radiusM * sin(angleRad) };
    });
  };
  const quarter = Math.PI / 2;
  const half = [
    { xM: 0, yM: 0 },
    ...arc(0, -radiusM, quarter, quarter - swing),
    ...arc(2 * radiusM * sin(swing), Math.min(gapM / 2, radiusM), -quarter - swing, 0),
  ];
  const mirrored = half.toReversed().slice(gapM > 2 * radiusM ? 0 : 1);
  return [
    ...half.map(({ xM, yM }) => ({ xM: baseM + way * xM, yM: from.leftM + yM })),
    ...mirrored.map(({ xM, yM }) => ({ xM: baseM + way * xM, yM: to.leftM - yM })),
  ];
}
