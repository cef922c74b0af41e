/** Which changes a branch can make, so that its dialog offers no other. */
import { InputError, type Problem } from '../../core/errors.ts';
import { checkAmendment, differences } from '../../core/scenario/amend.ts';
import { scenarioKeys } from '../../core/scenario/json-schema.ts';
import { unknownParams, whyNoEffect } from '../../core/scenario/no-effect.ts';
import { amendScenario } from '../../core/scenario/parse.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import { OVERRIDE_PREFIX, pathOf, withSettings, type Settings } from '../../core/scenario/settings.ts';
import { PARAMETERS } from '../../core/vehicle/parameters.ts';
import type { DraftCheck } from '../../protocol/session.ts';
import type { Workbench } from './workbench.ts';

type Resolved = Pick<DraftCheck, 'parameters'> & { readonly scenario: Scenario };

export interface BranchKey {
  readonly key: string;
  readonly unit: string;
  readonly value: unknown;
  /** Its possible values, if they are few. */
  readonly choices?: readonly unknown[];
}

/** These only describe a run. */
const LABELS = /^(description|layout|\$schema)\b/;
const SET_ELSEWHERE = ['name', 'delivery', 'vehicle.overrides'];

/** Why each of the settings that would do nothing in a branch of `scenario` would not, by key. */
export function obstacles(scenario: Scenario, settings: Settings, sameArrivals: boolean): Map<string, string> {
  const after = amendedIfValid(scenario, settings);
  return new Map(
    Object.entries(settings).flatMap(([key, value]) => {
      const why = obstacleTo(key, value, { scenario, after, sameArrivals });
      return why === undefined ? [] : [[key, why]];
    }),
  );
}

/** The keys that take effect in a branch that already has `settings`, with the run's values. */
export function branchKeys({ scenario, parameters }: Resolved, settings: Settings, sameArrivals: boolean): BranchKey[] {
  const branch = { scenario, after: amendedIfValid(scenario, settings), sameArrivals };
  const own = [...scenarioKeys()].flatMap(([key, schema]): BranchKey[] => {
    const { properties, enum: choices, unit = '', type, anyOf } = schema;
    if (properties || key.includes('[]') || LABELS.test(key) || SET_ELSEWHERE.includes(key)) return [];
    const value = pathOf(key).reduce<unknown>((node, part) => (node as Settings | undefined)?.[part], scenario);
    // Some other value, to see whether a change is taken.
    const other = choices?.find((choice) => choice !== value) ?? otherValue(value, type ?? anyOf?.[0].type);
    return obstacleTo(key, other, branch) === undefined ? [{ key, unit, value, choices }] : [];
  });
  const vehicle = PARAMETERS.map(({ key, unit }) => {
    return { key: OVERRIDE_PREFIX + key, unit, value: scenario.vehicle.overrides[key] ?? parameters[key] };
  });
  const params = Object.entries(scenario.controller.params)
    .map(([name, value]) => ({ key: `controller.params.${name}`, unit: '', value }))
    .filter(({ key, value }) => obstacleTo(key, [value], branch) === undefined);
  return [...params, ...own, ...vehicle];
}

interface Branch {
  readonly scenario: Scenario;
  /** With the branch's settings. It has been through the schema, since the rules of no effect read its defaults. */
  readonly after: Scenario;
  readonly sameArrivals: boolean;
}

function obstacleTo(key: string, value: unknown, { scenario, after, sameArrivals }: Branch): string | undefined {
  try {
    checkAmendment(scenario, withSettings(scenario, { [key]: value }) as Scenario, { taped: sameArrivals });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems[0].message;
  }
  const why = whyNoEffect(after, key);
  return why && `This has no effect: ${why}`;
}

function amendedIfValid(scenario: Scenario, settings: Settings): Scenario {
  try {
    return amendScenario(scenario, settings);
  } catch {
    return scenario;
  }
}

function otherValue(value: unknown, type: unknown): unknown {
  if (Array.isArray(value) || type === 'array') return [...((value ?? []) as unknown[]), {}];
  if (type === 'boolean') return !value;
  if (type === 'object') return { other: {} };
  return type === 'string' ? `${value}+` : Number(value ?? 0) + 1 || 1;
}

/** What the user has edited since the draft last ran, less what the run already has. None unless the run is the draft's. */
export async function editsFor(workbench: Workbench, runId: string): Promise<Settings> {
  const { draft, base } = workbench.draft.state;
  if (draft === base || !workbench.draft.owns(runId)) return {};
  const drafts = [draft, base, await workbench.call('draft.ofRun', { runId })];
  const [now, then, run] = await Promise.all(drafts.map((each) => workbench.call('draft.check', { draft: each })));
  if (!now.scenario || !then.scenario || !run.scenario) return {};
  return editsBetween({ ...then, scenario: then.scenario }, { ...now, scenario: now.scenario }, run.scenario);
}

function editsBetween(base: Resolved, draft: Resolved, run: Scenario): Settings {
  const edits = Object.entries(differences(base.scenario, draft.scenario)).filter(([key]) => {
    return key !== 'vehicle.file' && !LABELS.test(key);
  });
  const lacking = differences(run, draft.scenario);
  const isNewVehicle = JSON.stringify(draft.parameters) !== JSON.stringify(base.parameters);
  return {
    ...Object.fromEntries(edits.filter(([key]) => key in lacking)),
    ...(isNewVehicle && { 'vehicle.file': `${draft.scenario.vehicle.file ?? 'built-in'} (new values)` }),
  };
}

/** Throws unless every one of the settings is valid and takes effect. */
export function checkBranch(scenario: Scenario, settings: Settings, sameArrivals: boolean): void {
  amendScenario(scenario, settings);
  const problems = [...obstacles(scenario, settings, sameArrivals)].map(([key, message]) => ({ key, message }));
  if (problems.length > 0) throw new InputError(problems);
}

/** Warnings for typed `key=value` lines. There are none until the scenario has come, when every param would look unknown. */
export function unknownParamsIn(lines: string, scenario: Scenario | null | undefined): Problem[] {
  return scenario ? unknownParams(scenario, lines.match(/controller\.params(\.\w+)+(?=\s*=)/g) ?? []) : [];
}
