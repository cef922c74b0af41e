/** What is needed to start a run's program, and the one rule for whether it may be. */
import { resolve } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { inForceAt } from '../../core/run/inputs.ts';
import { codeAt } from '../../core/run/program.ts';
import type { Code, RunInput, RunSetup } from '../../core/run/setup.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import { codeOf, commitOf } from './code.ts';

/** Plain data, so it can be sent to another thread. */
export interface Launch {
  readonly command: readonly string[];
  /** The scenario's. It is what must be trusted, since the scenario chose the command. */
  readonly folder: string;
  /** Where it runs. */
  readonly cwd: string;
  /** Infinity under a debugger. */
  readonly limitS: number;
  /** For ROS 2 nodes, of which `command` is the first. */
  readonly nodes?: NodeLaunch;
}

export interface NodeLaunch {
  readonly others: readonly (readonly string[])[];
  readonly remap: Readonly<Record<string, string>>;
  readonly setup: string | undefined;
}

export interface ProgramRun {
  readonly setup: RunSetup;
  readonly inputs?: readonly RunInput[];
}

/** One process answers for a whole run, so it is the one that the last branch asks for. */
function lastScenario({ setup, inputs = [] }: ProgramRun): Scenario {
  return inForceAt(setup.scenario, inputs, Infinity).scenario;
}

/** Null where there is no program, or none that may be run. */
export function launchOf(run: ProgramRun): Launch | null {
  const { scenario, programFolder: folder } = run.setup;
  if (!sourceOf(scenario).program || folder === undefined) return null;
  const { controller } = lastScenario(run);
  const { command = [], folder: other = '.', answerLimitS, nodes: others = [], remap = {}, setup } = controller;
  const launch = { command, folder, cwd: resolve(folder, other), limitS: answerLimitS || Infinity };
  return sourceOf(scenario).nodes ? { ...launch, nodes: { others, remap, setup } } : launch;
}

/** All that decides what runs, as a shell would have it. */
export function shownCommand({ command, folder, cwd, nodes }: Launch): string[] {
  return [
    ...(cwd === folder ? [] : ['cd', cwd, '&&']),
    ...(nodes?.setup === undefined ? [] : ['source', nodes.setup, '&&']),
    ...command,
    ...(nodes?.others ?? []).flatMap((other) => ['&', ...other]),
  ];
}

/** Throws an InputError for a run that needs its program, and may not start it. */
export function checkRunnable({ scenario, programFolder }: RunSetup): void {
  if (!sourceOf(scenario).program || programFolder !== undefined) return;
  const message =
    'Furrow starts a program only for a scenario file on this computer, and never for a run or a sweep that was imported. ' +
    'Run the scenario from its file, beside the program. A recorded run can still be branched with the same arrivals.';
  throw new InputError([{ key: 'controller.command', message }]);
}

/** What the setup of a scenario that lies in a folder says of its program. */
export function programOf(scenario: Scenario, folder: string | undefined): Pick<RunSetup, 'code' | 'programFolder'> {
  if (!sourceOf(scenario).program || folder === undefined) return {};
  const code = codeOf(scenario.controller, folder);
  return { code: { ...code, commit: commitOf(folder, code.files) }, programFolder: folder };
}

function presentCode(run: ProgramRun): Code {
  checkRunnable(run.setup);
  return programOf(lastScenario(run), run.setup.programFolder).code!;
}

/** A run that begins at its start, with the program's files as they are now. */
export function withPresentCode<Fresh extends ProgramRun>(run: Fresh): Fresh {
  if (!sourceOf(run.setup.scenario).program) return run;
  const inputs = run.inputs?.filter(({ kind }) => kind !== 'code');
  return { ...run, setup: { ...run.setup, code: presentCode(run) }, ...(inputs && { inputs }) };
}

/** The input that says so, if a run goes on from a step with other code than it had there. */
export function codeChangeAt(run: Required<ProgramRun>, step: number): RunInput[] {
  if (!sourceOf(run.setup.scenario).program) return [];
  const code = presentCode(run);
  return code.digest === codeAt(run.setup, run.inputs, step)?.digest ? [] : [{ kind: 'code', step, code }];
}

/** Throws an InputError if the program's files are no longer those that a study began with. */
export function checkSameCode(setup: RunSetup): void {
  checkRunnable(setup);
  const { scenario, programFolder, code } = setup;
  if (!sourceOf(scenario).program || codeOf(scenario.controller, programFolder!).digest === code?.digest) return;
  throw new InputError(
    "The program's files have changed since this began, so its runs would not compare. Start it afresh.",
  );
}
