/** A value has three forms: the base (the vehicle file's, or the default), the one applied in the run, and the draft. */
import { differences } from '../../core/scenario/amend.ts';
import { scenarioSchema, type Scenario } from '../../core/scenario/schema.ts';
import { OVERRIDE_PREFIX, pathOf } from '../../core/scenario/settings.ts';
import { PARAMETERS } from '../../core/vehicle/parameters.ts';
import type { DraftCheck } from '../../protocol/session.ts';

export type EditorId = 'scenario' | 'overrides';

export interface ValueRow {
  /** As `--set` takes it. */
  readonly key: string;
  readonly name: string;
  readonly unit: string;
  readonly isOverride: boolean;
  readonly base: string;
  readonly applied: string;
  readonly draft: string;
  /** The draft differs from what was applied. */
  readonly changed: boolean;
}

type Resolved = Pick<DraftCheck, 'scenario' | 'parameters'>;

const DEFAULTS = scenarioSchema.parse({});

/** A row for every override, and for every other value that the draft changes. A broken draft has none. */
export function compareDraft(draft: Resolved, applied: Resolved | undefined): ValueRow[] {
  const [after, before] = [draft.scenario, applied?.scenario];
  if (!after) return [];

  const vehicle = PARAMETERS.flatMap(({ key, unit }) => {
    const now = Number(after.vehicle.overrides[key] ?? draft.parameters[key]);
    const then = before ? Number(before.vehicle.overrides[key] ?? applied?.parameters[key]) : undefined;
    const changed = then !== undefined && !Object.is(then, now);
    if (!changed && !(key in after.vehicle.overrides)) return [];
    const values = { base: show(draft.parameters[key]), applied: show(then), draft: show(now) };
    return { key: OVERRIDE_PREFIX + key, name: key, unit, isOverride: true, changed, ...values };
  });
  if (!before) return vehicle;

  const others = Object.keys(differences(before, after))
    .filter((key) => !key.startsWith(OVERRIDE_PREFIX))
    .map((key) => {
      const [base, then, now] = [DEFAULTS, before, after].map((scenario) => show(valueAt(scenario, key)));
      return { key, name: key, unit: '', isOverride: false, base, applied: then, draft: now, changed: true };
    });
  return [...others, ...vehicle];
}

function valueAt(scenario: Scenario, key: string): unknown {
  return pathOf(key).reduce<unknown>((node, part) => (node as Record<string, unknown> | undefined)?.[part], scenario);
}

function show(value: unknown): string {
  if (value === undefined) return '–';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
