/** Makes a failure as mild as it can be. Every step is tried, since a run need not get better as a fault gets less. */
import { clamp, lerp } from '../../math/scalar.ts';
import type { Evaluate, Trial } from './outcome.ts';
import type { Point, Space } from './space.ts';

/** A fault is as mild as it can be when the run passes with this much less of it. */
export const MILDER = 0.1;
/** A level is bisected to within this share of itself. */
const CLOSE = 0.01;
/** At another phase of the controller's cycle, a shorter fault may do. */
const SHIFTS_S = [-0.005, 0.005, -0.01, 0.01, -0.03, 0.03, -0.1, 0.1];
const MAX_PASSES = 40;

export interface Shrunk extends Trial {
  /** False if it ran out of passes while the run still failed with less. */
  readonly settled: boolean;
}

/** A level goes towards its clean value, past the end of its range if the run fails even there. */
export async function shrink(
  space: Space,
  failing: Trial,
  evaluate: Evaluate,
  fails: (trial: Trial) => boolean,
): Promise<Shrunk> {
  let best = failing;
  const passed = new Set<string>();
  /** Takes the first of these that fails. */
  const tryEach = async (...points: Point[]): Promise<boolean> => {
    const untried = points.filter((point) => !passed.has(point.join()) && point.join() !== best.point.join());
    const found = (await evaluate(untried)).find(fails);
    if (found) best = found;
    else for (const point of untried) passed.add(point.join());
    return found !== undefined;
  };

  const bisect = async (index: number): Promise<void> => {
    const { clean, low, high, decimals, fault } = space.dimensions[index];
    // One of the scenario's own outages may need only to be moved.
    const isMoved = clean > 0 && space.dimensions.some((each) => each.fault === fault && each.kind === 'time');
    if (isMoved && (await tryEach(best.point.with(index, clean)))) return;
    const end = clamp(clean, low, high);
    const isPastEnd = Math.abs(best.point[index]! - clean) <= Math.abs(end - clean);
    let passing = end === clean || isPastEnd || (await tryEach(best.point.with(index, end))) ? clean : end;
    for (
      let value = best.point[index]!;
      Math.abs(value - passing) > CLOSE * Math.abs(value - clean);
      value = best.point[index]!
    ) {
      const middle = Number(((value + passing) / 2).toFixed(decimals));
      if ((middle - value) * (middle - passing) >= 0) return;
      if (!(await tryEach(best.point.with(index, middle)))) passing = middle;
    }
  };

  const soften = (index: number): Promise<boolean> => {
    const { clean, whole, fault } = space.dimensions[index];
    const exact = lerp(best.point[index]!, clean, MILDER);
    const milder = best.point.with(index, whole ? Math.round(exact) : Number(exact.toPrecision(6)));
    const time = space.dimensions.findIndex((each) => each.fault === fault && each.kind === 'time');
    const shifted =
      time < 0 || milder[index] === best.point[index]
        ? []
        : SHIFTS_S.map((shiftS) => milder.with(time, space.fit(time, milder[time]! + shiftS)));
    return tryEach(milder, ...shifted);
  };

  let changed = true;
  for (let pass = 0; changed && pass < MAX_PASSES; pass++) {
    for (const fault of space.faults) await tryEach(space.without(best.point, fault));
    const levels = [...space.dimensions.keys()].filter(
      (i) => space.dimensions[i].kind === 'level' && best.point[i] !== null,
    );
    for (const index of levels) await bisect(index);
    changed = false;
    for (const index of levels) changed = (await soften(index)) || changed;
    for (const fault of space.faults) changed = (await tryEach(space.without(best.point, fault))) || changed;
  }
  return { ...best, settled: !changed };
}
