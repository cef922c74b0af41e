/** Reads a scenario and the files that it names. */
import { basename, dirname, resolve } from 'node:path';
import { InputError, type Problem } from '../../core/errors.ts';
import { MAX_JSON_CHARACTERS, parseJsonc } from '../../core/jsonc.ts';
import { parseTrace } from '../../core/link/trace.ts';
import { noEffectWarnings, unknownParams } from '../../core/scenario/no-effect.ts';
import { parseScenario, type ParseOptions } from '../../core/scenario/parse.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import type { Settings } from '../../core/scenario/settings.ts';
import { checkSite, startOfRoute, startWarnings } from '../../core/scenario/site-checks.ts';
import { setupOf, type RunSetup } from '../../core/run/setup.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import { DEFAULT_PARAMETER_VALUES, readPolarisFile } from '../../core/vehicle/parameters.ts';
import { findLevelStart } from '../../core/world/level-start.ts';
import type { LogTape } from '../logs/tape.ts';
import { programOf } from '../programs/launch.ts';
import type { ElevationFile } from '../terrain/elevation-file.ts';
import { originOfGrid } from '../terrain/origin.ts';
import { readTextFile } from '../text.ts';
import { loadSurvey } from './survey.ts';

export interface LoadedScenario {
  readonly setup: RunSetup;
  /** The commands of a log. */
  readonly tape: LogTape | null;
  readonly warnings: Problem[];
}

export interface LoadOptions extends ParseOptions {
  /** Turns a path in the scenario into one that may be read, or throws an InputError. */
  readonly locate: (path: string, key: string) => string;
  /** Where the scenario's file lies, and so where its program would be run. */
  readonly folder?: string | undefined;
  /** An earlier load. A file that it names under the same key and path is not read again. */
  readonly earlier?: Pick<LoadedScenario, 'setup' | 'tape'> | null;
}

const JSON_LIMIT = { maxBytes: MAX_JSON_CHARACTERS };

export async function loadScenarioFile(path: string, settings: Settings = {}): Promise<LoadedScenario> {
  try {
    return await loadScenario(readTextFile(path, JSON_LIMIT), {
      file: path,
      settings,
      defaults: { name: nameOfFile(path) },
      locate: (named) => resolve(dirname(path), named),
      folder: resolve(dirname(path)),
    });
  } catch (error) {
    const { mistakenKind } = await import('./mistaken.ts');
    throw mistakenKind(path) ?? error;
  }
}

export function nameOfFile(path: string): string {
  return basename(path)
    .replace(/\.jsonc?$/i, '')
    .slice(0, 200);
}

export async function loadScenario(text: string, options: LoadOptions): Promise<LoadedScenario> {
  const { locate, earlier } = options;
  let scenario = parseScenario(text, options);
  const warnings: Problem[] = [];
  const isKept = (part: (scenario: Scenario) => unknown): boolean =>
    !!earlier && JSON.stringify(part(earlier.setup.scenario)) === JSON.stringify(part(scenario));

  const { vehicle, world, link } = scenario;
  let { parameters, vehiclePath, terrain, trace, cadence, chartsText } = earlier?.setup ?? setupOf(scenario);
  let tape = earlier?.tape ?? null;
  let terrainOrigin = earlier?.setup.survey?.terrainOrigin;
  // An older run may have lent them, and lacks those that have been added since.
  parameters = { ...DEFAULT_PARAMETER_VALUES, ...parameters };
  if (!isKept((each) => each.vehicle.file)) {
    const path = vehicle.file === undefined ? null : locate(vehicle.file, 'vehicle.file');
    const file = path === null ? null : readPolarisFile(readTextFile(path, JSON_LIMIT), path);
    parameters = file?.values ?? DEFAULT_PARAMETER_VALUES;
    vehiclePath = path ?? undefined;
    warnings.push(...(file?.warnings ?? []));
  }
  if (!isKept((each) => each.world.terrain)) {
    const file = await loadTerrain(world.terrain, locate);
    terrain = file?.grid ?? null;
    // An origin of the scenario's own outranks the terrain's, whose datum then does not matter.
    const warn = (message: string): unknown => world.origin ?? warnings.push({ key: 'world.terrain', message });
    terrainOrigin = file ? await originOfGrid(file, warn) : undefined;
    warnings.push(...(file?.warnings ?? []));
  }
  const survey = await loadSurvey(scenario, { locate, earlier: earlier?.setup, terrainOrigin, warnings });
  warnings.push(...checkSite({ scenario, survey, terrain }).map((warning) => ({ file: options.file, ...warning })));
  if (!isKept((each) => each.link.trace)) {
    const path = link.trace === undefined ? null : locate(link.trace, 'link.trace');
    trace = path === null ? null : parseTrace(readTextFile(path), path);
  }
  if (!isKept((each) => each.charts)) chartsText = await loadLayout(scenario.charts, locate);

  let logS = earlier?.setup.scenario.durationS;
  if (!isKept((each) => [sourceOf(each).fromLog, each.controller.file, each.controller.log])) {
    const log = await loadLog(scenario, options);
    ({ tape, cadence, logS } = log);
    warnings.push(...log.warnings);
  }

  // Two defaults follow from the files.
  const defaults = sourceOf(scenario).fromLog ? { ...options.defaults, durationS: logS } : options.defaults;
  const onRoute = startOfRoute({ scenario, survey });
  const start = onRoute ?? (terrain && findLevelStart(terrain, vehicle.start.yawRad));
  if (start || sourceOf(scenario).fromLog) scenario = parseScenario(text, { ...options, defaults, start });
  const { xM, yM } = scenario.vehicle.start;
  if (!onRoute && (xM !== vehicle.start.xM || yM !== vehicle.start.yM)) {
    const message = `The middle of the terrain is steep or has no data, so the run starts on level ground at (${xM}, ${yM}). Give xM and yM to choose another place.`;
    warnings.push({ file: options.file, key: 'vehicle.start', message });
  }
  const doubts = [...startWarnings({ scenario, survey }), ...noEffectWarnings(scenario)];
  warnings.push(...doubts.map((warning) => ({ file: options.file, ...warning })));
  if (options.settings) warnings.push(...unknownParams(parseJsonc(text).value, Object.keys(options.settings)));
  const program = programOf(scenario, options.folder ?? earlier?.setup.programFolder);
  const files = {
    parameters,
    vehiclePath,
    terrain,
    trace,
    cadence,
    ...(survey && { survey }),
    ...(chartsText && { chartsText }),
  };
  return { setup: { ...setupOf(scenario), ...program, ...files }, tape, warnings };
}

// The readers below are large, so they load only when a scenario needs them.

async function loadTerrain(
  terrain: Scenario['world']['terrain'],
  locate: LoadOptions['locate'],
): Promise<ElevationFile | null> {
  if (typeof terrain !== 'string' || terrain === 'flat' || terrain === 'farm') return null;
  if (!/[./\\]/.test(terrain)) {
    const message = `There is no terrain "${terrain}". Use flat, farm, { "slopeDeg": 10 }, or an .asc or .tif file.`;
    throw new InputError([{ key: 'world.terrain', message }]);
  }
  const { readElevationFile } = await import('../terrain/elevation-file.ts');
  return readElevationFile(locate(terrain, 'world.terrain'));
}

/** Anything but a file is the name of a layout that the window has. */
async function loadLayout(charts: string | undefined, locate: LoadOptions['locate']): Promise<string | undefined> {
  if (!charts || !/\.charts$/i.test(charts)) return undefined;
  const { readLayoutFile } = await import('./layout-file.ts');
  return JSON.stringify(readLayoutFile(locate(charts, 'charts')));
}

interface LoadedLog {
  readonly tape: LogTape | null;
  readonly cadence: Float64Array | null;
  readonly logS?: number;
  readonly warnings: readonly Problem[];
}

async function loadLog(scenario: Scenario, { locate }: LoadOptions): Promise<LoadedLog> {
  const { file, log } = scenario.controller;
  const source = sourceOf(scenario);
  if (file === undefined || source.keyboard || source.live) return { tape: null, cadence: null, warnings: [] };
  const { readLogCadence, readLogCommands } = await import('../logs/scenario.ts');
  const path = locate(file, 'controller.file');
  if (source.fromLog) {
    const { tape, durationS, warnings } = await readLogCommands(path, log);
    return { tape, cadence: null, logS: durationS, warnings };
  }
  const { timesS, warnings } = await readLogCadence(path, log);
  if (!(timesS[timesS.length - 1] > 0)) {
    throw new InputError([
      { file: path, message: 'This stream has no timing to lend. Choose one with two or more times.' },
    ]);
  }
  return { tape: null, cadence: timesS, warnings };
}
