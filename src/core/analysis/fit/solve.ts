/**
 * Bounded least squares, for a model that is slow and may be simulated elsewhere. The library takes each
 * Levenberg-Marquardt step, from slopes that are measured all at once. The step stands only if the model bears it out.
 */
import { levenbergMarquardt } from 'ml-levenberg-marquardt';
import { inverse, Matrix } from 'ml-matrix';
import { square } from '../../math/scalar.ts';

/** A place in the box of the unknowns, each scaled to run from 0 to 1. */
export type Point = readonly number[];

export interface Weight {
  readonly deviation: number;
  /** How many such errors say as much as one that is independent of its neighbours. It widens the intervals. */
  readonly together: number;
}

export interface Problem {
  readonly start: Point;
  /** How far each unknown is moved to measure its slope. At most a half. */
  readonly nudges: readonly number[];
  /** Model less measurement. `moved` names the one unknown by which `point` differs from the latest that stood. */
  errors(point: Point, moved?: number): Promise<Float64Array>;
  /** Makes these errors the ones that stand, and says of each how much it counts. */
  stand(errors: Float64Array): readonly Weight[];
  /** Asked between steps. */
  goOn(): boolean;
}

export interface Solution {
  readonly point: Point;
  /** Of each unknown, with the others free. */
  readonly deviations: readonly number[];
  /** Whether it moves any error at all. */
  readonly felt: readonly boolean[];
  readonly converged: boolean;
}

export const MAX_ITERATIONS = 15;
const DAMPINGS = [0.001, 0.03, 1, 30];
/** A weak pull to the start, so that what the data cannot see stays where it was. A uniform guess has this deviation. */
export const PRIOR_DEVIATION = 0.29;
/** The sum of squares is in units of variance, so a gain under this, or under this share of it, is no news. */
const LEAST_GAIN = 0.5;
const LEAST_SHARE = 0.002;

export async function solve(problem: Problem): Promise<Solution> {
  let point = problem.start;
  let errors = await problem.errors(point);
  for (let iteration = 1; ; iteration++) {
    const weights = problem.stand(errors);
    const weighted = (at: Point, raw: Float64Array): Float64Array =>
      Float64Array.from([
        ...raw.map((error, i) => error / weights[i].deviation),
        ...at.map((value, k) => (value - problem.start[k]) / PRIOR_DEVIATION),
      ]);
    const residuals = weighted(point, errors);
    const slopes = await Promise.all(
      point.map(async (value, k) => {
        const nudge = value + problem.nudges[k] > 1 ? -problem.nudges[k] : problem.nudges[k];
        const beside = point.with(k, value + nudge);
        return weighted(beside, await problem.errors(beside, k)).map(
          (residual, i) => (residual - residuals[i]) / nudge,
        );
      }),
    );

    const cost = dot(residuals, residuals);
    const enough = Math.max(LEAST_GAIN, LEAST_SHARE * cost);
    const stopped = iteration > MAX_ITERATIONS || !problem.goOn();
    let better: { point: Point; errors: Float64Array } | null = null;
    for (const damping of stopped ? [] : DAMPINGS) {
      const { trial, promisedCost } = step(point, residuals, slopes, damping / square(iteration));
      if (damping === DAMPINGS[0] && promisedCost <= cost && cost - promisedCost < enough) break;
      const trialErrors = await problem.errors(trial);
      const found = weighted(trial, trialErrors);
      if (!(cost - dot(found, found) >= enough)) continue;
      better = { point: trial, errors: trialErrors };
      break;
    }
    if (!better) return { point, converged: !stopped, ...certainty(slopes, weights) };
    ({ point, errors } = better);
  }
}

function step(
  point: Point,
  residuals: Float64Array,
  slopes: Float64Array[],
  damping: number,
): { trial: Point; promisedCost: number } {
  // Each unknown is measured in units of its own effect, so that one damping suits them all. One that presses on its
  // bound is held there, or the others would move as if it went on.
  const sizes = slopes.map((slope) => Math.sqrt(dot(slope, slope)));
  const free = [...point.keys()].filter((k) => point[k] !== (dot(slopes[k], residuals) > 0 ? 0 : 1));
  if (free.length === 0) return { trial: point, promisedCost: dot(residuals, residuals) };
  const { parameterValues, parameterError } = levenbergMarquardt(
    { x: [...residuals.keys()], y: new Float64Array(residuals.length) },
    (moves) => (i) => free.reduce((sum, k, j) => sum + (slopes[k][i] * moves[j]) / sizes[k], residuals[i]),
    {
      jacobianFunction: () => (i) => free.map((k) => slopes[k][i] / sizes[k]),
      initialValues: free.map(() => 0),
      minValues: free.map((k) => -point[k] * sizes[k]),
      maxValues: free.map((k) => (1 - point[k]) * sizes[k]),
      damping,
      maxIterations: 1,
    },
  );
  const moved = point.map((value, k) => value + (free.includes(k) ? parameterValues[free.indexOf(k)] / sizes[k] : 0));
  // Rounding must not leave a value a hair from its bound.
  const trial = moved.map((value) => (value < 1e-9 ? 0 : value > 1 - 1e-9 ? 1 : value));
  return { trial, promisedCost: parameterValues.some((move) => move !== 0) ? parameterError : Infinity };
}

/** The covariance is the inverse of JᵀJ. The rows of the weak pull keep that from being singular. */
function certainty(slopes: Float64Array[], weights: readonly Weight[]): Pick<Solution, 'deviations' | 'felt'> {
  const telling = slopes.map((slope) => slope.map((value, i) => value / Math.sqrt(weights[i]?.together ?? 1)));
  const covariance = inverse(new Matrix(telling.map((a) => telling.map((b) => dot(a, b)))));
  return {
    deviations: covariance.diag().map(Math.sqrt),
    felt: slopes.map((slope) => slope.subarray(0, weights.length).some((value) => Math.abs(value) > 1e-3)),
  };
}

function dot(a: Float64Array, b: Float64Array): number {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}
