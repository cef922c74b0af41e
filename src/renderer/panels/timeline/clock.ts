/** Places solver steps on the wall clock: a frame's steps are spread over the stretch of wall time that they simulate. */
import type { FrameRecord } from './records.ts';

export interface Clock {
  /** The wall time after `steps` steps, which may have a fraction. Outside the frames, solver time stands in. */
  wallS(steps: number): number;
  /** The step that is under way at a wall time. */
  stepAt(wallS: number): number;
}

export function clockOf(frames: readonly FrameRecord[], stepHz: number): Clock {
  const working = frames.filter(({ steps }) => steps > 0);
  const knots =
    working.length === 0
      ? [{ step: 0, wallS: 0 }]
      : [
          { step: working[0].firstStep, wallS: working[0].startS },
          ...working.map(({ firstStep, steps, endS }) => ({ step: firstStep + steps, wallS: endS })),
        ];
  const interpolate = (value: number, from: 'step' | 'wallS', to: 'step' | 'wallS', outerSlope: number): number => {
    const next = knots.findIndex((knot) => knot[from] >= value);
    const [before, after] = [knots[next - 1], knots.at(next)!];
    const slope = next > 0 ? (after[to] - before[to]) / (after[from] - before[from]) : outerSlope;
    return after[to] + (value - after[from]) * slope;
  };
  return {
    wallS: (steps) => interpolate(steps, 'step', 'wallS', 1 / stepHz),
    stepAt: (wallS) => Math.ceil(interpolate(wallS, 'wallS', 'step', stepHz)),
  };
}
