/** Everything that a run is a function of, by key, and what differs between two runs. */
import { resolvedValues } from '../../../core/analysis/resolved.ts';
import { scenarioAt } from '../../../core/run/branch.ts';
import { codeAt } from '../../../core/run/program.ts';
import { sourceOf } from '../../../core/scenario/traits.ts';
import type { RunSetup } from '../../../core/run/setup.ts';
import type { InputChange } from '../../../protocol/compare.ts';
import type { SavedRun } from '../../store/saved-run.ts';
import { digest } from '../../store/serialize.ts';
import { CHUNK_ROWS } from '../../store/table.ts';

type Values = ReadonlyMap<string, unknown>;

/** The values in force from each step on, in order of step. The first is at step 0. */
export type InputHistory = readonly { readonly step: number; readonly values: Values }[];

/** The tape of a same-arrivals branch is its parent's own commands, so only one from outside counts as an input. */
function digestOfTape(run: SavedRun, { scenario }: RunSetup): string[] | null {
  if (!sourceOf(scenario).taped) return null;
  const { tapeMessages } = run.tables;
  const chunks = Math.ceil(tapeMessages.length() / CHUNK_ROWS);
  return Array.from({ length: chunks }, (_, chunk) => digest(tapeMessages.rows(chunk * CHUNK_ROWS, CHUNK_ROWS)));
}

export function inputHistory(run: SavedRun): InputHistory {
  const [setup, inputs] = [run.setup(), run.inputs()];
  const driving = inputs.filter(({ kind }) => kind === 'driver');
  const { terrain, trace, cadence, survey } = setup;
  const recorded = Object.entries({
    terrain,
    trace,
    cadence,
    shapes: survey?.files.length ? survey.files.map(({ shapes }) => shapes) : null,
    soils: survey?.soils ?? null,
    commands: digestOfTape(run, setup),
    driving: driving.length ? driving : null,
  })
    .filter(([, contents]) => contents !== null)
    .map(([name, contents]) => [`recorded.${name}`, digest(contents)] as const);
  const scenarios = new Map([[0, setup.scenario]]);
  for (const input of inputs) if (input.kind === 'amend') scenarios.set(input.step, input.scenario);
  for (const { kind, step } of inputs) if (kind === 'code') scenarios.set(step, scenarioAt(setup, inputs, step));
  return [...scenarios]
    .sort(([a], [b]) => a - b)
    .map(([step, scenario]) => {
      const values = new Map([...resolvedValues(scenario, setup.parameters), ...recorded]);
      const code = codeAt(setup, inputs, step);
      if (code) values.set('recorded.code', code.digest);
      for (const [key, value] of values)
        if (Array.isArray(value)) values.set(key, `${value.length} items, ${digest(value)}`);
      return { step, values };
    });
}

function differingKeys(a: Values, b: Values): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => a.get(key) !== b.get(key));
}

/** Each key that ever differs, with its values where it first does. */
export function inputChanges(baseline: InputHistory, run: InputHistory): InputChange[] {
  const changes = new Map<string, InputChange>();
  for (const fromStep of [...baseline, ...run].map(({ step }) => step).sort((a, b) => a - b)) {
    const [before, after] = [baseline, run].map((history) => history.findLast(({ step }) => step <= fromStep)!.values);
    for (const key of differingKeys(before, after)) {
      if (!changes.has(key)) changes.set(key, { key, baseline: before.get(key), run: after.get(key), fromStep });
    }
  }
  return [...changes.values()];
}

/** JSON with one value a line: what each change in mid-run set, then the values at the start. */
export function inputsText(history: InputHistory): string {
  const [start, ...later] = history;
  const amendments = later.map(({ step, values }, index) => {
    const changed = differingKeys(history[index].values, values).map((key) => [key, values.get(key) ?? null]);
    return [`from step ${step}`, Object.fromEntries(changed)];
  });
  return JSON.stringify(Object.fromEntries([...amendments, ...start.values]), null, 2);
}
