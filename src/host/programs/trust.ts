/** In the window, a program runs only in a folder that the user has agreed to. The command line asks nobody. */
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { InputError } from '../../core/errors.ts';
import { scenarioAt } from '../../core/run/branch.ts';
import { amendScenario } from '../../core/scenario/parse.ts';
import type { Settings } from '../../core/scenario/settings.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { launchOf, shownCommand, type Launch, type ProgramRun } from './launch.ts';

/** Every thread of the process inherits the list under this key: the folders, each between zero bytes. */
const KEY = 'furrow.trustedFolders';
const LIST_BYTES = 2 ** 20;

/** Resolves to whether the user trusts the folder. */
export type AskTrust = (launch: Pick<Launch, 'folder' | 'command'>) => Promise<boolean>;

/** The last check before a program starts, so that a call which forgot to ask can run nothing. */
export function isTrusted(folder: string): boolean {
  const list = getEnvironmentData(KEY) as SharedArrayBuffer | undefined;
  return list === undefined || Buffer.from(list).includes(`\0${folder}\0`);
}

/** Once one has been made, it governs this thread and all that it goes on to start. */
export class Trust {
  readonly #list = Buffer.from(new SharedArrayBuffer(LIST_BYTES));
  readonly #ask: AskTrust;
  #end = 1;

  constructor(ask: AskTrust) {
    this.#ask = ask;
    setEnvironmentData(KEY, this.#list.buffer as SharedArrayBuffer);
  }

  add(folder: string): void {
    if (!isTrusted(folder)) this.#end += this.#list.write(folder, this.#end) + 1;
  }

  /** As `permit`, for going on from a saved run with some settings changed. */
  async permitSaved(run: SavedRun, settings: Settings = {}): Promise<void> {
    const setup = run.setup();
    if (setup.programFolder === undefined) return;
    const scenario = amendScenario(scenarioAt(setup, run.inputs(), Infinity), settings);
    await this.permit({ setup: { ...setup, scenario } });
  }

  /** Gives the run back once its program may be started, and throws an InputError if the user says no. */
  async permit<Run extends ProgramRun>(run: Run): Promise<Run> {
    const launch = launchOf(run);
    if (launch === null || isTrusted(launch.folder)) return run;
    const { folder } = launch;
    if (!(await this.#ask({ folder, command: shownCommand(launch) })))
      throw new InputError(`Nothing was run, since you did not trust ${folder}.`);
    this.add(folder);
    return run;
  }
}
