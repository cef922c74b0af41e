import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { isJsonObject, parseJsonc } from '../../core/jsonc.ts';
import { amendScenario } from '../../core/scenario/parse.ts';
import { OVERRIDE_PREFIX, pathOf, type Settings } from '../../core/scenario/settings.ts';
import { shapeUse } from '../../core/scenario/survey.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import { checkOverrides, readPolarisFile } from '../../core/vehicle/parameters.ts';
import { DraftFile, type Draft } from '../../protocol/session.ts';
import { stampOf, type GrantedFiles } from '../granted-files.ts';
import { tapeOf } from '../logs/tape.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { readTextFile } from '../text.ts';
import { loadScenario, nameOfFile, type LoadedScenario } from './load.ts';

/** Turns the editors' text into a run's setup. It is asked after every edit, so it reads each file only once. */
export class DraftLoader {
  readonly #store: Store;
  readonly #files: GrantedFiles;
  #last: { origin: string; loaded: LoadedScenario; stamps: Map<string, string> } | null = null;

  constructor(store: Store, files: GrantedFiles) {
    this.#store = store;
    this.#files = files;
  }

  async load(draft: Draft, settings: Settings = {}): Promise<LoadedScenario> {
    const scenarioPath = draft.scenarioFile === null ? null : this.#files.toRead(draft.scenarioFile).path;
    const origin = JSON.stringify([scenarioPath, draft.fromRun]);
    const unchanged =
      this.#last?.origin === origin && [...this.#last.stamps].every(([path, was]) => stampOf(path) === was);
    const last = unchanged ? this.#last : null;
    const stamps = new Map(last?.stamps);
    const loaded = await loadScenario(draft.scenarioText, {
      file: DraftFile.scenario,
      settings: {
        ...readOverrides(draft.overridesText),
        ...(draft.vehicleFile !== null && { 'vehicle.file': null }),
        ...settings,
      },
      defaults: scenarioPath === null ? {} : { name: nameOfFile(scenarioPath) },
      earlier: last?.loaded ?? this.#filesOfRun(draft.fromRun),
      folder: scenarioPath === null ? undefined : dirname(scenarioPath),
      locate: (named, key) => {
        const path = this.#permit(named, key, scenarioPath);
        stamps.set(path, stampOf(path));
        return path;
      },
    });
    this.#last = { origin, loaded, stamps };
    if (draft.vehicleFile === null) return loaded;

    const { path, name } = this.#files.toRead(draft.vehicleFile);
    const { values, warnings } = readPolarisFile(readTextFile(path), path);
    // The name stays with the run wherever it goes, and tells that its parameters are not the defaults.
    const scenario = amendScenario(loaded.setup.scenario, { 'vehicle.file': name });
    return {
      ...loaded,
      setup: { ...loaded.setup, scenario, parameters: values, vehiclePath: path },
      warnings: [...loaded.warnings, ...warnings],
    };
  }

  #filesOfRun(runId: string | null): LoadedScenario | null {
    let run: SavedRun;
    try {
      if (runId === null) return null;
      run = this.#store.run(runId);
    } catch {
      // It has been deleted, so its files must be found again.
      return null;
    }
    const setup = run.setup();
    const { tapeMessages } = run.tables;
    const count = tapeMessages.length();
    function* pieces(): Generator<Float64Array> {
      for (let first = 0; first < count; first += CHUNK_ROWS) yield tapeMessages.rows(first, CHUNK_ROWS);
    }
    const tape = sourceOf(setup.scenario).fromLog ? tapeOf(pieces()) : null;
    return { setup, tape, warnings: [] };
  }

  /**
   * The window's text may name only what the user has pointed to: a file that they opened, one under the scenario's
   * folder, or one that the scenario on disk names.
   */
  #permit(named: string, key: string, scenarioPath: string | null): string {
    if (scenarioPath !== null) {
      const path = resolve(dirname(scenarioPath), named);
      if (isInside(dirname(scenarioPath), path)) return path;
      if (this.#files.mayRead(path) || namesOnDisk(scenarioPath, key, named)) return path;
    } else if (this.#files.mayRead(named)) {
      return named;
    }
    const message = `Furrow reads only files that you have opened, or that lie with the scenario. Drop "${named}" on the window.`;
    throw new InputError([{ key, message }]);
  }
}

export function isInside(folder: string, path: string): boolean {
  const inside = relative(folder, path);
  return !inside.startsWith('..') && !isAbsolute(inside);
}

function namesOnDisk(scenarioPath: string, key: string, named: string): boolean {
  const { value } = parseJsonc(readTextFile(scenarioPath), scenarioPath);
  const written = pathOf(key).reduce((node: unknown, name) => (node as Record<string, unknown> | null)?.[name], value);
  return written === named || (typeof written === 'string' && shapeUse(key, written).file === named);
}

/** The Overrides editor's text as settings. */
function readOverrides(text: string): Settings {
  if (text.trim() === '') return {};
  const { value, locate } = parseJsonc(text, DraftFile.overrides);
  if (!isJsonObject(value)) {
    throw new InputError([
      { ...locate([]), message: 'Overrides are an object, as in { "chassis.dry_mass_kg": 950 }.' },
    ]);
  }
  const entries = Object.entries(value);
  const problems = entries.flatMap(([key, figure]) => {
    const found = ['number', 'boolean'].includes(typeof figure)
      ? checkOverrides(Object.fromEntries([[key, Number(figure)]]))
      : [{ message: 'Give a number, with no quotes or unit.' }];
    return found.map(({ message }) => ({ ...locate([key]), key, message }));
  });
  if (problems.length > 0) throw new InputError(problems);
  return Object.fromEntries(entries.map(([key, figure]) => [OVERRIDE_PREFIX + key, figure]));
}
