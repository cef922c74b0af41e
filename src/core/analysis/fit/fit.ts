/** Fits some of the vehicle's parameters to a drive, and says how far to believe the answer. */
import { InputError } from '../../errors.ts';
import { clamp, lerp, square } from '../../math/scalar.ts';
import { figure } from '../../numbers.ts';
import type { ParameterValues } from '../../vehicle/parameters.ts';
import { FIT_SIGNALS, PIECE_S, type FitSignal } from './drive.ts';
import type { FitModel, Output } from './model.ts';
import { PRIOR_DEVIATION, solve, type Point, type Solution, type Weight } from './solve.ts';
import { isAfterReport, mayAffect, type StageName } from './stages.ts';
import { manoeuvreFor, type Unknown } from './unknowns.ts';

export interface FittedValue {
  readonly before: number;
  readonly value: number;
  /** Two deviations and 1% each way, within the range. It holds only if the model is right. */
  readonly low: number;
  readonly high: number;
  readonly unit: string;
  /** False if the log leaves much of the range open. Such a value is not saved. */
  readonly determined: boolean;
  /** Why not to trust it, and what to do. */
  readonly note: string | null;
}

/** A signal over the pieces that were used, in blocks. */
export interface FitTrace {
  readonly key: string;
  readonly timesS: Float64Array;
  readonly measured: Float64Array;
  readonly before: Float64Array;
  readonly after: Float64Array;
}

export interface Fit {
  readonly parameters: Readonly<Record<string, FittedValue>>;
  /** RMS errors on the pieces that the fit never saw, by signal. Null where none of those could be used. */
  readonly heldOut: Readonly<Record<string, { readonly before: number | null; readonly after: number | null }>>;
  readonly warnings: readonly string[];
  readonly simulations: number;
  readonly traces: readonly FitTrace[];
  readonly heldOutS: readonly (readonly [fromS: number, toS: number])[];
}

export interface FitWork {
  /** As `FitModel.simulate`, perhaps on another thread. */
  simulate(stage: StageName, values: ParameterValues, whole: boolean): Promise<Float64Array[]>;
  /** Told the error, as a share of the first, after each step. It answers whether to go on. */
  stepped(errorShare: number): boolean;
}

/** No error is taken to be smaller than this, so that a perfect log does not weigh infinitely. */
const FLOORS: Partial<Record<FitSignal, number>> = {
  steering: 0.03,
  throttle: 0.02,
  brake: 0.02,
  yawRate: 2e-4,
  roll: 1e-4,
  speed: 3e-3,
  engine: 2,
};
/** Above this correlation from one block to the next, most of a residual's variance is not noise. */
const NOISE_CORRELATION = 0.75;
/** But a residual within this many floors is too small to matter. */
const NEGLIGIBLE_FLOORS = 4;
/** A yaw rate that follows the model's this closely, but is this many times larger or smaller, is in another unit. */
const LIKENESS = 0.7;
const UNIT_RATIO = 5;
/** On a straight, the steering answers the ground's pushes, and may well oppose the yaw rate. */
const TURNING_RAD_PER_S = 0.03;

/** A share of a range. It is wide enough to pass over the small corners that limits put in the model. */
const NUDGE = 0.002;
/** Restarting from a noisy state costs up to about this share of a value, however well the pieces agree. */
const METHOD_ERROR = 0.01;

interface Residual {
  readonly rms: number;
  readonly correlation: number;
}

export async function fitModel(
  model: FitModel,
  unknowns: readonly Unknown[],
  before: ParameterValues,
  work: FitWork,
): Promise<Fit> {
  const { outputs } = model;
  if (outputs.length === 0) {
    const { yawRate, steering, throttle, brake } = FIT_SIGNALS;
    throw new InputError(
      `This run has nothing to fit to. Beside the speed, it needs ${steering} and ${yawRate}, or ${throttle} and ${brake}, with no gap for ${2 * PIECE_S} s.`,
    );
  }
  const search = new Search(model, work);
  const solution = await search.solve(unknowns, before);
  const judged = unknowns.map((unknown, k) => judge(unknown, before[unknown.parameter.key], solution, k, model));
  // Left where the search dropped it, a value that the log does not show would be a guess that looks like a finding.
  // It goes back, and the others are fitted again without it, so that what is scored is what is saved.
  const isFree = (k: number): boolean =>
    judged[k].determined || isAfterReport(unknowns[k].parameter.key, model.drive.columns);
  const free = unknowns.filter((_, k) => isFree(k));
  let fitted = Object.fromEntries(
    unknowns.flatMap(({ parameter }, k) => (isFree(k) ? [[parameter.key, judged[k].value]] : [])),
  );
  let { converged } = solution;
  if (free.length > 0 && judged.some(({ value, before }, k) => !isFree(k) && value !== before)) {
    const again = await search.solve(free, fitted);
    [fitted, converged] = [valuesAt(free, again.point), converged && again.converged];
  }
  const parameters = Object.fromEntries(
    unknowns.map(({ key, parameter }, k) => {
      const { low, high, determined } = judged[k];
      const value = fitted[parameter.key] ?? judged[k].value;
      return [
        key,
        { ...judged[k], value, ...(determined && { low: Math.min(low, value), high: Math.max(high, value) }) },
      ];
    }),
  );
  const [was, is] = await Promise.all([search.whole({}), search.whole(fitted)]);
  return { parameters, simulations: search.simulations, ...score(model, was, is, converged) };
}

function valuesAt(unknowns: readonly Unknown[], point: Point): ParameterValues {
  return Object.fromEntries(
    unknowns.map(({ parameter, low, high }, k) => [parameter.key, clamp(lerp(low, high, point[k]), low, high)]),
  );
}

/** Puts the model to the solver, and counts the simulations. */
class Search {
  simulations = 0;
  private readonly model: FitModel;
  private readonly work: FitWork;
  private readonly stages: readonly StageName[];
  private first: Residual[] | undefined;

  constructor(model: FitModel, work: FitWork) {
    this.model = model;
    this.work = work;
    this.stages = [...new Set(model.outputs.map(({ stage }) => stage))];
  }

  /** Every output, on the held-out pieces too. */
  async whole(values: ParameterValues): Promise<Float64Array[]> {
    this.simulations++;
    return (await Promise.all(this.stages.map((stage) => this.work.simulate(stage, values, true)))).flat();
  }

  solve(unknowns: readonly Unknown[], start: ParameterValues): Promise<Solution> {
    const { model, work, stages } = this;
    const { outputs, drive } = model;
    const simulated = new WeakMap<Float64Array, Float64Array[][]>();
    let standing: Float64Array[][] = [];
    let goOn = true;
    return solve({
      start: unknowns.map(({ parameter, low, high }) => clamp((start[parameter.key] - low) / (high - low), 0, 1)),
      nudges: unknowns.map((unknown) => nudgeOf(unknown, drive.stepHz)),
      errors: async (point, moved) => {
        this.simulations++;
        const stands = (stage: StageName): boolean =>
          moved !== undefined && !mayAffect(unknowns[moved].parameter.key, stage, drive.columns);
        const byStage = await Promise.all(
          stages.map((stage, i) =>
            stands(stage) ? standing[i] : work.simulate(stage, valuesAt(unknowns, point), false),
          ),
        );
        const errors = Float64Array.from(
          byStage.flat().flatMap((blocks, i) => errorsOf(model, outputs[i], blocks, false).map((error) => error || 0)),
        );
        simulated.set(errors, byStage);
        return errors;
      },
      stand: (errors) => {
        standing = simulated.get(errors)!;
        const residuals = standing.flat().map((blocks, i) => residualOf(errorsOf(model, outputs[i], blocks, false)));
        const first = (this.first ??= residuals);
        const sized = (each: Residual, i: number): number => Math.max(each.rms, FLOORS[outputs[i].signal]!);
        goOn = work.stepped(Math.sqrt(mean(residuals.map((each, i) => square(sized(each, i) / sized(first[i], i))))));
        return outputs.flatMap((output, i) =>
          Array<Weight>(output.measured.length).fill(weightOf(model, output, residuals[i])),
        );
      },
      goOn: () => goOn,
    });
  }
}

/** A dead time moves a limited response by whole steps, so less than a step would find no slope. */
function nudgeOf({ parameter, low, high }: Unknown, stepHz: number): number {
  return parameter.key.endsWith('dead_time_s') ? Math.min(0.5, 1 / (stepHz * (high - low))) : NUDGE;
}

/** Model less measurement, on the held-out pieces or on the others. NaN elsewhere. */
function errorsOf(model: FitModel, { measured }: Output, blocks: Float64Array, heldOut: boolean): number[] {
  return Array.from(measured, (value, block) =>
    model.pieceOf(block).heldOut === heldOut ? blocks[block] - value : NaN,
  );
}

function residualOf(errors: readonly number[]): Residual {
  const variance = mean(errors.map(square));
  return {
    rms: Math.sqrt(variance),
    correlation: mean(errors.map((error, i) => error * errors[i - 1])) / variance || 0,
  };
}

/** Errors that run together are fewer than they look: with a correlation of r, each (1 + r) / (1 - r) count as one. */
function weightOf(model: FitModel, { signal }: Output, { rms, correlation }: Residual): Weight {
  const together =
    correlation < 1 ? clamp((1 + correlation) / (1 - correlation), 1, model.blocksPerPiece) : model.blocksPerPiece;
  return rms > FLOORS[signal]! ? { deviation: rms, together } : { deviation: FLOORS[signal]!, together: 1 };
}

/** Leaves out NaN. */
function mean(values: readonly number[]): number {
  const known = values.filter((value) => !Number.isNaN(value));
  return known.reduce((sum, value) => sum + value, 0) / known.length;
}

function judge(
  unknown: Unknown,
  before: number,
  { point, deviations, felt }: Solution,
  k: number,
  { drive }: FitModel,
): FittedValue {
  const { low, high, parameter } = unknown;
  const at = (share: number): number => clamp(lerp(low, high, share), low, high);
  const partial = isAfterReport(parameter.key, drive.columns);
  const determined = !partial && felt[k] && deviations[k] < PRIOR_DEVIATION / 3;
  const value = felt[k] ? at(point[k]) : before;
  const reach = 2 * deviations[k] + (METHOD_ERROR * Math.abs(value)) / (high - low);
  const interval = determined ? { low: at(point[k] - reach), high: at(point[k] + reach) } : { low, high };
  const why = partial
    ? 'The log has no steering command, so this is only the lag that comes after the reported angle, and is not saved.'
    : felt[k]
      ? 'This log barely shows it, or cannot tell it from another. It is not saved, and the fit is scored without it.'
      : 'Nothing in this log depends on it.';
  const pressed = felt[k] && ((point[k] === 0 && low !== 0) || point[k] === 1);
  const atEnd = pressed
    ? 'It is at the end of its range, so the truth lies beyond, or it is making up for something else.'
    : null;
  return {
    before,
    value,
    ...interval,
    unit: parameter.unit,
    determined,
    note: [atEnd, !determined && `${why} ${manoeuvreFor(unknown)}`].filter(Boolean).join(' ') || null,
  };
}

/** No parameter makes up for a sensor that is upside down, or for degrees taken as radians. */
function misreadYawRate(measured: Float64Array, modelled: Float64Array): string[] {
  const [log, model] = [measured, modelled].map((blocks) => {
    const shared = Array.from(blocks, (value, i) => (Number.isNaN(measured[i] + modelled[i]) ? NaN : value));
    const centre = mean(shared);
    return shared.map((value) => value - centre);
  });
  const [logRms, modelRms] = [log, model].map((values) => residualOf(values).rms);
  const likeness = mean(log.map((value, i) => value * model[i])) / (logRms * modelRms);
  if (!(Math.abs(likeness) > LIKENESS) || Math.max(logRms, modelRms) < TURNING_RAD_PER_S) return [];
  const ratio = logRms / modelRms;
  const { yawRate, steering } = FIT_SIGNALS;
  const remedy = 'Do not use this fit. Import the log again, with a mapping that mends it.';
  return [
    likeness < 0 &&
      `${yawRate} has the opposite sign to the model's. Both it and ${steering} must be positive to the left. ${remedy}`,
    Math.max(ratio, 1 / ratio) > UNIT_RATIO &&
      `${yawRate} is about ${figure(ratio, '', 2)} times the model's. Check its unit, and that ${steering} is the steering wheel's angle in degrees. ${remedy}`,
  ].filter((warning) => warning !== false);
}

function score(
  model: FitModel,
  was: Float64Array[],
  is: Float64Array[],
  converged: boolean,
): Omit<Fit, 'parameters' | 'simulations'> {
  const { pieces, stepHz, movingPieces } = model.drive;
  const heldOut: Record<string, Fit['heldOut'][string]> = {};
  const warnings: string[] = [];
  const traces = model.outputs.map((output, i): FitTrace => {
    const { signal, measured } = output;
    const key = FIT_SIGNALS[signal];
    const [before, after] = [was[i], is[i]].map((blocks) => residualOf(errorsOf(model, output, blocks, true)).rms);
    const negligible = NEGLIGIBLE_FLOORS * FLOORS[signal]!;
    const left = residualOf(errorsOf(model, output, is[i], false));
    heldOut[key] = Number.isNaN(before) ? { before: null, after: null } : { before, after };
    if (signal === 'yawRate') warnings.unshift(...misreadYawRate(measured, was[i]));
    if (Number.isNaN(before)) warnings.push(`No held-out piece has ${key}, so its fit is untested.`);
    if (after > 1.1 * before && after > negligible)
      warnings.push(`The fit makes ${key} worse on the pieces that it did not see. Do not use it.`);
    if (left.correlation > NOISE_CORRELATION && left.rms > negligible) {
      warnings.push(
        `What is left of the error in ${key}, ${figure(left.rms, '', 2)} RMS, is not noise. The model or a fixed setting, such as the surface, the slope or the drive mode, is wrong, so the values may be further out than their intervals say.`,
      );
    }
    const shown = (blocks: Float64Array): Float64Array =>
      blocks.map((value, block) => (Number.isNaN(measured[block]) ? NaN : value));
    return {
      key,
      timesS: measured.map((_, block) => model.timeS(block)),
      measured,
      before: shown(was[i]),
      after: shown(is[i]),
    };
  });
  if (!converged) warnings.push('The fit was stopped while the error was still falling. Fit again from its values.');
  if (movingPieces > pieces.length)
    warnings.push(
      `Of ${movingPieces} pieces of ${PIECE_S} s, ${pieces.length} were used, evenly spread. Narrow the span to choose others.`,
    );
  const heldOutS = pieces
    .filter((piece) => piece.heldOut)
    .map(({ first, end }) => [first / stepHz, end / stepHz] as const);
  return { heldOut, warnings, traces, heldOutS };
}
