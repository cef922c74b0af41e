/** Makes a line that can be driven from points as a GPS receiver records them. */
import { hypot } from '../math/scalar.ts';

export interface Waypoint {
  readonly xM: number;
  readonly yM: number;
  /** The leg that ends here belongs to a turn. */
  readonly turn?: boolean | undefined;
}

/** Closer points say more about the receiver's noise than about the direction of travel. */
const MIN_STEP_M = 0.25;
/** The cosine of the sharpest bend, 45°, that a short step may make and still count as travel. */
const ONWARD = Math.SQRT1_2;

export function distanceBetween(a: Waypoint, b: Waypoint): number {
  return hypot(b.xM - a.xM, b.yM - a.yM);
}

/**
 * The positions of the points that travel: those of a standstill or a backward step are left out. A point is doubted
 * only within `wanderM` of the last one kept, so a true corner or reversal keeps its tip, and no point is ever moved.
 */
export function travelling(points: readonly Waypoint[], wanderM: number): number[] {
  if (points.length < 3) return points.map((_, i) => i);
  const kept = [0];
  const minStepM = Math.min(MIN_STEP_M, wanderM);
  let heading = direction(
    points[0],
    points.find((point) => distanceBetween(points[0], point) > wanderM) ?? points.at(-1)!,
  );
  const keep = (index: number): void => {
    const behind = kept.findLast((each) => distanceBetween(points[each], points[index]) > wanderM);
    if (behind !== undefined) heading = direction(points[behind], points[index]);
    kept.push(index);
  };
  const offsetOf = (index: number): { onM: number; asideM: number; stepM: number } => {
    const from = points[kept[kept.length - 1]];
    const [eastM, northM] = [points[index].xM - from.xM, points[index].yM - from.yM];
    const [dx, dy] = heading;
    return { onM: eastM * dx + northM * dy, asideM: Math.abs(northM * dx - eastM * dy), stepM: hypot(eastM, northM) };
  };

  for (let i = 1; i < points.length; i++) {
    const { onM, asideM, stepM } = offsetOf(i);
    const last = i === points.length - 1;
    const onward = stepM > (last ? 0 : minStepM) && onM > ONWARD * stepM;
    // A short step aside, followed by a long leg, was drawn on purpose: it is a change of lane.
    const drawn = !last && asideM > Math.max(minStepM, -onM) && distanceBetween(points[i], points[i + 1]) > 4 * wanderM;
    if (stepM > wanderM || onward || drawn) keep(i);
  }
  return kept.length > 1 ? kept : [0, points.length - 1];
}

function direction(from: Waypoint, to: Waypoint): [dx: number, dy: number] {
  const lengthM = distanceBetween(from, to);
  return lengthM > 0 ? [(to.xM - from.xM) / lengthM, (to.yM - from.yM) / lengthM] : [1, 0];
}
