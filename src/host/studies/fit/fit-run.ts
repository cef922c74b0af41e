/** Fits the vehicle to a saved run, on worker threads. */
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { FIT_SIGNALS, prepareDrive, type Columns, type FitSignal } from '../../../core/analysis/fit/drive.ts';
import { fitModel } from '../../../core/analysis/fit/fit.ts';
import { FitModel } from '../../../core/analysis/fit/model.ts';
import { MAX_ITERATIONS } from '../../../core/analysis/fit/solve.ts';
import { parseUnknowns } from '../../../core/analysis/fit/unknowns.ts';
import { figure } from '../../../core/numbers.ts';
import { setupOf, type RunSetup } from '../../../core/run/setup.ts';
import { amendScenario, numericOverrides } from '../../../core/scenario/parse.ts';
import type { Settings } from '../../../core/scenario/settings.ts';
import { DEFAULT_PARAMETER_VALUES, defaultPolarisFile, readPolarisFile } from '../../../core/vehicle/parameters.ts';
import type { FitOfRun } from '../../../protocol/fit.ts';
import type { Progress } from '../../run/progress.ts';
import type { SavedRun } from '../../store/saved-run.ts';
import { readTextFile } from '../../text.ts';
import { threadUrl } from '../../threads.ts';

export interface FitRequest {
  /** As `--vary` takes them. */
  readonly vary: readonly string[];
  /** What is known, as `--set` keys. */
  readonly settings?: Settings;
  /** A polaris.json to start from, in place of the run's. */
  readonly vehiclePath?: string;
  readonly fromS?: number;
  readonly toS?: number;
}

/** What is set wins over what the log says. */
const SET_BY: Partial<Record<FitSignal, string>> = { gear: 'vehicle.start.gear', mode: 'vehicle.start.driveMode' };

/** Null if it was aborted. `onError` is told the error after each step, as a share of the first. */
export async function fitRun(
  run: SavedRun,
  request: FitRequest,
  { signal, onProgress, onError }: Progress & { onError?(share: number): void } = {},
): Promise<FitOfRun | null> {
  const unknowns = parseUnknowns(request.vary);
  const setup = setupFor(run, request);
  const drive = prepareDrive(columnsOf(run, request), setup.scenario.host.stepHz);
  const known = {
    ...DEFAULT_PARAMETER_VALUES,
    ...setup.parameters,
    ...numericOverrides(setup.scenario.vehicle.overrides),
  };

  const filename = threadUrl(import.meta.url, 'fit').href;
  const pool = new Tinypool({
    filename,
    minThreads: 0,
    maxThreads: availableParallelism(),
    workerData: { drive, setup },
  });
  let steps = 0;
  try {
    const fit = await fitModel(new FitModel(drive, setup), unknowns, known, {
      simulate: (...task) => (signal?.throwIfAborted(), pool.run(task)),
      stepped(share) {
        onProgress?.(steps, Math.max(++steps, MAX_ITERATIONS + 1));
        onError?.(share);
        return !signal?.aborted;
      },
    });
    const warnings = [...fit.warnings, ...groundWarnings(setup)];
    const changes = Object.fromEntries(
      Object.entries(known).flatMap(([key, value]) =>
        value === DEFAULT_PARAMETER_VALUES[key] ? [] : [[key, { value, source: 'Given: held at this value in a fit' }]],
      ),
    );
    for (const { key, parameter } of unknowns) {
      const { value, low, high, determined } = fit.parameters[key];
      const source = `Fitted: to "${run.outline().name}", ${figure(low)} to ${figure(high)} if the model is right`;
      if (determined) changes[parameter.key] = { value: Number(value.toPrecision(6)), source };
    }
    return { ...fit, warnings, file: defaultPolarisFile(changes) };
  } catch (error) {
    if (signal?.aborted) return null;
    throw error;
  } finally {
    await pool.destroy();
  }
}

/** The newest model is fitted, whichever made the run. */
function setupFor(run: SavedRun, { settings = {}, vehiclePath }: FitRequest): RunSetup {
  const saved = run.setup();
  const parameters =
    vehiclePath === undefined ? saved.parameters : readPolarisFile(readTextFile(vehiclePath), vehiclePath).values;
  return { ...setupOf(amendScenario(saved.scenario, settings)), parameters, survey: saved.survey };
}

function columnsOf(run: SavedRun, { settings = {}, fromS = 0, toS = Infinity }: FitRequest): Columns {
  const { stepHz } = run.outline().summary;
  const names = (Object.keys(FIT_SIGNALS) as FitSignal[]).filter((name) => !((SET_BY[name] ?? '') in settings));
  const columns = run.columns(
    names.map((name) => FIT_SIGNALS[name]),
    0,
    Math.min(run.lastStep(), Math.floor(toS * stepHz)),
  );
  return Object.fromEntries(
    columns.flatMap((column, i) => (column ? [[names[i], column.fill(NaN, 0, Math.ceil(fromS * stepHz))]] : [])),
  );
}

function groundWarnings({ scenario: { world } }: RunSetup): string[] {
  const plain = world.terrain === 'flat' && world.fields.length === 0;
  return plain ? [] : [`The fit drives on level ${world.surface}, and not on the run's terrain and fields.`];
}
