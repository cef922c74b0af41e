/** A recorded drive, made ready for fitting: its signals cleaned, and cut into pieces. */
import { InputError } from '../../errors.ts';
import { figure } from '../../numbers.ts';

/** The signals that a fit reads, by a short name. */
export const FIT_SIGNALS = {
  speed: 'vehicle.speedMps',
  yawRate: 'vehicle.yawRateRadPerS',
  roll: 'vehicle.rollRad',
  engine: 'engine.speedRpm',
  steering: 'dbw.steeringDeg',
  throttle: 'dbw.throttlePercent',
  brake: 'dbw.brakePercent',
  steeringCmd: 'dbw.steeringCmdDeg',
  throttleCmd: 'dbw.throttleCmdPercent',
  brakeCmd: 'dbw.brakeCmdPercent',
  enabled: 'dbw.enabled',
  timedOut: 'timing.timedOut',
  gear: 'driveline.gear',
  mode: 'driveline.mode',
} as const;
export type FitSignal = keyof typeof FIT_SIGNALS;

/** One value a step, and NaN in a gap. A signal that the run lacks is left out. */
export type Columns = Partial<Record<FitSignal, Float32Array>>;

/** These are samples of something smooth. The others are commands and states, which really do hold. */
const SMOOTH: readonly FitSignal[] = ['speed', 'yawRate', 'roll', 'engine', 'steering', 'brake'];
/** A value that stands for longer than this is constant, and not merely waiting for its next sample. */
const LONGEST_HOLD_S = 0.25;
const SPEED_WINDOW_S = 0.2;

export const PIECE_S = 4;
/** Before each piece, the engine, the belt and the springs are brought into step with the log for up to this long. */
const RUN_IN_S = 3;
const LEAST_RUN_IN_S = 1;
export const MAX_PIECES = 60;
const MOVING_MPS = 0.5;
const EXTREMES: readonly FitSignal[] = ['speed', 'steering', 'throttle', 'brake'];
const ALONE_RATIO = 1.1;

/** Steps `first + 1` to `end` are scored, and those after `start` are simulated. */
export interface Piece {
  readonly start: number;
  readonly first: number;
  readonly end: number;
  readonly heldOut: boolean;
}

export interface Drive {
  readonly stepHz: number;
  readonly columns: Columns;
  /** The speed that the model is held to, with the noise averaged out. */
  readonly paceMps: Float32Array;
  readonly pieces: readonly Piece[];
  /** Those in which the vehicle moved, of which `pieces` may be an even choice. */
  readonly movingPieces: number;
}

export function prepareDrive(recorded: Columns, stepHz: number): Drive {
  const columns: Columns = {};
  for (const [name, column] of Object.entries(recorded) as [FitSignal, Float32Array][]) {
    if (column.every(Number.isNaN)) continue;
    columns[name] = SMOOTH.includes(name) ? joinSamples(column, LONGEST_HOLD_S * stepHz) : column;
  }
  const { speed } = columns;
  if (!speed)
    throw new InputError(`This run has no ${FIT_SIGNALS.speed}, which a fit needs. Map a column or a field to it.`);

  const steps = (seconds: number): number => Math.round(seconds * stepHz);
  const spans: Omit<Piece, 'heldOut'>[] = [];
  for (let first = steps(LEAST_RUN_IN_S), end; (end = first + steps(PIECE_S)) < speed.length; first = end) {
    const moves = speed.subarray(first, end).some((speedMps) => Math.abs(speedMps) > MOVING_MPS);
    if (moves) spans.push({ start: Math.max(0, first - steps(RUN_IN_S)), first, end });
  }
  if (spans.length < 3) {
    const movingS = speed.filter((speedMps) => Math.abs(speedMps) > MOVING_MPS).length / stepHz;
    const found = movingS === 0 ? 'never moves' : `moves for only ${figure(movingS, 's', 3)}`;
    const least = LEAST_RUN_IN_S + 3 * PIECE_S;
    throw new InputError(
      `In this run the vehicle ${found}. A fit needs at least ${least} s of driving, and does best with two minutes.`,
    );
  }
  const count = Math.min(spans.length, MAX_PIECES);
  const chosen = Array.from({ length: count }, (_, i) => spans[Math.floor((i * spans.length) / count)]);
  const pieces = holdOut(chosen, columns);
  return { stepHz, columns, paceMps: averaged(speed, steps(SPEED_WINDOW_S / 2)), pieces, movingPieces: spans.length };
}

/** Every third piece, but for one that goes further than all the rest: it alone shows the fit that much of the vehicle. */
function holdOut(spans: readonly Omit<Piece, 'heldOut'>[], columns: Columns): Piece[] {
  const extremes = EXTREMES.flatMap((name) => {
    const peaks = spans.map(
      ({ first, end }) =>
        columns[name]?.subarray(first, end).reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0) ?? 0,
    );
    const [most, next] = peaks.toSorted((a, b) => b - a);
    return most > ALONE_RATIO * next ? [peaks.indexOf(most)] : [];
  });
  const thirds = [...spans.keys()].filter((i) => i % 3 === 1);
  const ordinary = thirds.filter((i) => !extremes.includes(i));
  return spans.map((span, i) => ({ ...span, heldOut: (ordinary.length > 0 ? ordinary : thirds).includes(i) }));
}

/** A slow sensor's value is held from one sample to the next, which would read as a lag. This joins the samples with lines. */
export function joinSamples(held: Float32Array, longestSteps: number): Float32Array {
  const joined = held.slice();
  for (let from = 0, to = 1; to < held.length; to++) {
    if (held[to] === held[from]) continue;
    if (to - from <= longestSteps && !Number.isNaN(held[to])) {
      for (let at = from + 1; at < to; at++) joined[at] += ((held[to] - held[from]) * (at - from)) / (to - from);
    }
    from = to;
  }
  return joined;
}

/** A centred mean, which has no lag. It narrows at the ends. */
function averaged(column: Float32Array, reach: number): Float32Array {
  return column.map((_, at) => {
    const half = Math.min(reach, at, column.length - 1 - at);
    let sum = 0;
    for (let i = at - half; i <= at + half; i++) sum += column[i];
    return sum / (2 * half + 1);
  });
}
