/** Which changes a branch can make, so that its dialog offers no other. */
import { InputError } from '../../core/errors.ts';
import { checkAmendment, differences } from '../../core/scenario/amend.ts';
import { scenarioKeys } from '../../core/scenario/json-schema.ts';
import { whyNoEffect } from '../../core/scenario/no-effect.ts';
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

/** Why each of the settings that would do nothing in a branch of `scenario` would not, by key. */
export function obstacles(scenario: Scenario, settings: Settings, sameArrivals: boolean): Map<string, string> {
  const after = withSettings(scenario, settings) as Scenario;
  const found = new Map<string, string>();
  try {
    checkAmendment(scenario, after, { taped: sameArrivals });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const { key = '', message } of error.problems) found.set(key, message);
  }
  const overlaps = (a: string, b: string): boolean => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);
  const refused = [...found.keys()];
  // A refused key may have added a section without its defaults, which the rules cannot read.
  for (const key of Object.keys(settings).filter((key) => !refused.some((at) => overlaps(at, key)))) {
    const why = whyNoEffect(after, key);
    if (why !== undefined) found.set(key, `This has no effect: ${why}`);
  }
  return new Map(
    Object.keys(settings).flatMap((key) => [...found].filter(([at]) => overlaps(at, key)).map(([, why]) => [key, why])),
  );
}

/** The keys that take effect in a branch that already has `settings`, with the run's values. */
export function branchKeys({ scenario, parameters }: Resolved, settings: Settings, sameArrivals: boolean): BranchKey[] {
  const own = [...scenarioKeys()].flatMap(
    ([key, { properties, enum: choices, unit = '', type, anyOf }]): BranchKey[] => {
      if (properties || key.includes('[]') || LABELS.test(key) || /^(name|delivery|vehicle\.overrides)$/.test(key))
        return [];
      const value = pathOf(key).reduce<unknown>((node, part) => (node as Settings | undefined)?.[part], scenario);
      // Some other value, to see whether a change is taken.
      const other = choices?.find((choice) => choice !== value) ?? otherValue(value, type ?? anyOf?.[0].type);
      return obstacles(scenario, { ...settings, [key]: other }, sameArrivals).has(key)
        ? []
        : [{ key, unit, value, choices }];
    },
  );
  const vehicle = PARAMETERS.map(({ key, unit }) => {
    return { key: OVERRIDE_PREFIX + key, unit, value: scenario.vehicle.overrides[key] ?? parameters[key] };
  });
  return [...own, ...vehicle];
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
