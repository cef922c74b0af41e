/** A sweep as plain data, from which any thread or machine makes the same variants. */
import { countVariants, planAxes, variantAt, type Axis, type Varied } from '../../../core/analysis/sweep-plan.ts';
import { settingText } from '../../../core/analysis/wording.ts';
import { InputError, type Problem } from '../../../core/errors.ts';
import { noEffectWarnings, unknownParams, whyNoEffect } from '../../../core/scenario/no-effect.ts';
import type { Scenario } from '../../../core/scenario/schema.ts';
import { amendScenario } from '../../../core/scenario/parse.ts';
import { withSettings, type Settings } from '../../../core/scenario/settings.ts';
import { startOfRoute } from '../../../core/scenario/site-checks.ts';
import { isKnownModel, MODEL_VERSION, type RunSetup } from '../../../core/run/setup.ts';
import { sourceOf } from '../../../core/scenario/traits.ts';
import { runLabels } from '../../../protocol/library.ts';
import { unspool } from '../../logs/spool.ts';
import type { LogTape } from '../../logs/tape.ts';
import { digest } from '../../store/serialize.ts';

/** A scenario with the contents of its files. */
export interface Base<Tape = LogTape> {
  readonly setup: RunSetup;
  /** A log's commands. */
  readonly tape: Tape | null;
}

/** Reads a scenario and its files, with some settings changed. */
export type Loader = (settings: Settings) => Promise<Base>;

export interface SweepPlan {
  readonly name: string;
  readonly modelVersion: number;
  readonly axes: readonly Axis[];
}

export interface Sweep<Tape = LogTape> extends SweepPlan {
  /** One for each combination of the axes that name files, or the reason why it could not be read. */
  readonly bases: readonly (Base<Tape> | string)[];
}

/** As the store or a file has it. Format 1 has a log's rows unpacked, and the sweep's id is a digest of those. */
export type KeptSweep = Sweep<LogTape | Float64Array>;

/** Each base may hold an elevation grid or a log, and every worker has a copy of the grids. */
const MAX_BASES = 200;
/** The bases are saved as one text, and V8's longest is 512 MiB. Bytes take a third more there. */
const MAX_BYTES = 380 * 2 ** 20;

const NAMES_A_FILE =
  /^(vehicle(\.file)?|world(\.(terrain|soils|crs|(origin|fields)\b.*))?|route(\.(file|passes\b.*))?|link(\.trace)?|controller(\.(kind|command\b.*|folder|sources\b.*|file|log\b.*))?)$/;

export function fileAxesOf(axes: readonly Axis[]): Axis[] {
  return axes.filter(({ key }) => NAMES_A_FILE.test(key));
}

/** A file counts by its contents and not its path, which differs between the machines that run the shards. */
export function sweepIdOf({ modelVersion, axes, bases }: KeptSweep): string {
  const contentsOf = ({ setup, tape }: Base<LogTape | Float64Array>): unknown => {
    const { scenario, parameters, terrain, trace, cadence, survey } = setup;
    const paths = {
      'vehicle.file': null,
      'link.trace': null,
      'controller.file': null,
      ...(terrain && { 'world.terrain': null }),
    };
    return [
      withSettings(scenario, paths),
      parameters,
      terrain,
      trace,
      cadence,
      tape instanceof Float64Array ? tape : tape && [tape.count, tape.blocks.map((block) => digest(unspool(block)))],
      ...(survey ? [survey] : []),
      ...(setup.code ? [setup.code.digest] : []),
    ];
  };
  return digest([modelVersion, axes, bases.map((base) => typeof base === 'object' && digest(contentsOf(base)))]);
}

/** A bad value only fails its own variants. If none is left, as after a slip in a key, the whole is refused. */
export async function planSweep(load: Loader, varied: readonly Axis[], seeds?: number): Promise<Sweep> {
  const fileAxes = fileAxesOf(varied);
  if (countVariants(fileAxes) > MAX_BASES) {
    throw new InputError(`A sweep reads at most ${MAX_BASES} combinations of files. Split it into several.`);
  }
  const loaded: (Base | InputError)[] = [];
  for (let index = 0, bytes = 0; index < countVariants(fileAxes); index++) {
    const base = await load(variantAt(fileAxes, index)).then(({ setup, tape }) => ({ setup, tape }), asInputError);
    if ('setup' in base && (bytes += bytesOf(base)) > MAX_BYTES) {
      throw new InputError(
        `A sweep keeps a copy of its files, and these take more than ${MAX_BYTES / 2 ** 20} MB, which is the limit. ${USE_LESS}`,
      );
    }
    loaded.push(base);
  }
  const first = loaded.find((base): base is Base => 'setup' in base);
  if (!first) throw loaded[0];
  const { name, seed } = first.setup.scenario;
  const bases = loaded.map((base) => ('setup' in base ? base : base.message));
  const sweep = { name, modelVersion: MODEL_VERSION, axes: planAxes(varied, seeds, seed), bases };

  let mistake: InputError | undefined;
  for (let variant = 0; variant < countVariants(sweep.axes); variant++) {
    try {
      variantOf(sweep, variant);
      return sweep;
    } catch (error) {
      mistake ??= asInputError(error);
    }
  }
  throw mistake;
}

export const USE_LESS =
  'Split the sweep, crop its terrain, or take a part of its log with controller.log.fromS and toS.';

/** Of its grid, its trace and its log. The rest is small beside those. */
export function bytesOf({ setup: { terrain, trace, cadence }, tape }: Base): number {
  const arrays = [terrain?.heightsM, trace, cadence].map((array) => array?.byteLength ?? 0);
  return [...arrays, ...(tape?.blocks.map(({ length }) => length) ?? [])].reduce((sum, bytes) => sum + bytes);
}

/** A warning for each varied key that has no effect in any variant, or is no param of the program's. */
export function idleAxes(sweep: Sweep): Problem[] {
  let keys = sweep.axes.filter(({ values }) => values.length > 1).map(({ key }) => key);
  let last: Scenario | undefined;
  for (let variant = 0; variant < countVariants(sweep.axes) && keys.length > 0; variant++) {
    try {
      const { scenario } = variantOf(sweep, variant).setup;
      keys = keys.filter((key) => whyNoEffect(scenario, key));
      last = scenario;
    } catch (error) {
      asInputError(error);
    }
  }
  const base = sweep.bases.find((each) => typeof each === 'object');
  const unknown = unknownParams(
    base?.setup.scenario,
    sweep.axes.map(({ key }) => key),
  );
  return last ? [...noEffectWarnings(last, keys), ...unknown] : [];
}

function asInputError(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
}

export function variantOf({ axes, bases }: Sweep, variant: number): Base {
  const varied = variantAt(axes, variant);
  const fileAxes = fileAxesOf(axes);
  const base =
    bases[fileAxes.reduce((index, { key, values }) => index * values.length + values.indexOf(varied[key] as never), 0)];
  if (typeof base === 'string') throw new InputError(base);
  return amended(base, Object.fromEntries(Object.entries(varied).filter(([key]) => !NAMES_A_FILE.test(key))));
}

export function checkAmendable(keys: readonly string[]): void {
  const key = keys.find((each) => each.startsWith('controller.log'));
  if (key) throw new InputError([{ key, message: 'This applies as the log is read, so only a sweep can vary it.' }]);
}

export function amended({ setup, tape }: Base, settings: Settings): Base {
  const keys = Object.keys(settings);
  checkAmendable(keys);
  let scenario = amendScenario(setup.scenario, settings);
  if (keys.some((each) => NAMES_A_FILE.test(each))) scenario = amendScenario(scenario, movedStart(setup, scenario));
  if (sourceOf(scenario).live) {
    const message = 'An outside controller cannot be run many times over. Use a built-in one, or a log of it.';
    throw new InputError([{ key: 'controller.kind', message }]);
  }
  return { setup: { ...setup, scenario }, tape };
}

/** A start that was taken from the route moves with it, as it would if the scenario were read again. */
function movedStart(setup: RunSetup, scenario: Scenario): Settings {
  const [was, is] = [setup, { ...setup, scenario }].map(startOfRoute);
  const { start } = scenario.vehicle;
  if (!was || !is || start.xM !== was.xM || start.yM !== was.yM) return {};
  const yawRad = start.yawRad === was.yawRad ? is.yawRad : start.yawRad;
  return { 'vehicle.start.xM': is.xM, 'vehicle.start.yM': is.yM, 'vehicle.start.yawRad': yawRad };
}

/** The same run, named after its values. */
export function named(base: Base, varied: Varied): Base {
  const values = Object.entries(varied).map(([key, value]) => `${key}=${settingText(value)}`);
  const name = [base.setup.scenario.name, ...values].join(', ');
  return amended(base, { name: name.slice(0, runLabels.shape.name.maxLength!) });
}

/** A sweep goes on under the model that began it, which its bases name. */
export function checkModel({ modelVersion }: SweepPlan): void {
  if (isKnownModel(modelVersion)) return;
  throw new InputError(
    `This sweep was made by model version ${modelVersion}, and this Furrow has up to ${MODEL_VERSION}, so its runs would come out differently. Update Furrow, or start it afresh.`,
  );
}
