import { useMemo, useState, type ReactElement } from 'react';
import { settingText } from '../../../core/analysis/wording.ts';
import { InputError } from '../../../core/errors.ts';
import { DELIVERIES, type Delivery } from '../../../core/scenario/schema.ts';
import { parseSetting, type Settings } from '../../../core/scenario/settings.ts';
import { sourceOf } from '../../../core/scenario/traits.ts';
import { closeDialog } from '../../hooks/commands.ts';
import { useActiveRunId, useApplied, useRun } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { branchKeys, checkBranch, editsFor, obstacles, unknownParamsIn } from '../../model/branch-plan.ts';
import { runLabel } from '../../model/library.ts';
import { parsePlace } from '../../model/place.ts';
import { attempt, Button, Checkbox, Dialog, Field, Input, Select } from '../../ui/index.ts';
import { SettingsField } from './settings-field.tsx';

const MAX_LISTED = 4;

export function BranchDialog(): ReactElement | undefined {
  const run = useRun(useActiveRunId());
  const { proposal } = useSlice('layout');
  const { delivery: proposed, ...others } = proposal?.settings ?? {};
  const endsLiveRun = useSlice('session', ({ live, state }) => live && state !== 'ended');
  const applied = useApplied();
  const scenario = applied?.scenario;
  const loadedEdits = useLoad(run?.id ?? null, () => editsFor(workbench, run!.id)).data;
  const edits = loadedEdits ?? {};

  const [place, setPlace] = useState(() => String(proposal?.step ?? workbench.view.cursor));
  const [delivery, setDelivery] = useState(proposed as Delivery | undefined);
  const [lines, setLines] = useState(() => linesOf(others));
  // A proposed cure is tried by itself.
  const [withDraft, setWithDraft] = useState(!proposal);
  const [chosenSame, setSameArrivals] = useState<boolean>();
  const [refused, setRefused] = useState(false);

  const kind = scenario?.controller.kind ?? run?.summary.controller;
  const canReact = kind !== undefined && sourceOf({ controller: { kind } }).cyclic;
  const changesController = /^\s*controller\./m.test(`${lines}\n${withDraft ? linesOf(edits) : ''}`);
  // Its code may have changed, and replaying the old commands would hide that.
  const runsProgram = !proposal && run?.summary.program !== undefined;
  const sameArrivals = !canReact || (chosenSame ?? !(changesController || runsProgram));
  const keys = useMemo(() => {
    const isTaped = !canReact || chosenSame === true;
    return applied?.scenario
      ? branchKeys({ ...applied, scenario: applied.scenario }, { ...(delivery && { delivery }) }, isTaped)
      : [];
  }, [applied, delivery, canReact, chosenSame]);
  if (!run) return undefined;

  const typed = (): Settings => ({ ...(delivery && { delivery }), ...settingsOf(lines) });
  const [taken, left] = sortEdits(edits, scenario ? obstacles(scenario, edits, sameArrivals) : new Map());
  const branch = async (): Promise<void> => {
    const step = parsePlace(place, run.summary.stepHz, workbench.session.headOf(run.id));
    // Enter may come before the edits are known.
    const included = !withDraft ? {} : loadedEdits ? taken : await editsFor(workbench, run.id);
    const settings = { ...included, ...typed() };
    try {
      if (scenario && !proposal) checkBranch(scenario, settings, sameArrivals);
      await workbench.launch.branch({ runId: run.id, step, settings: settings as never, sameArrivals });
    } catch (error) {
      setRefused(error instanceof InputError && error.message.includes('fresh run'));
      throw error;
    }
  };
  const startFresh = async (): Promise<void> => {
    const { launch } = workbench;
    await (withDraft && Object.keys(edits).length > 0 ? launch.runDraft(typed()) : launch.runAgain(run.id, typed()));
    closeDialog();
  };

  return (
    <Dialog
      title={`Branch from ${runLabel(run)}`}
      onClose={closeDialog}
      action={{ label: 'Branch', run: branch }}
      footer={
        (refused || (withDraft && listOf(left))) && (
          <Button onClick={() => void attempt(startFresh)}>Start a fresh run instead</Button>
        )
      }
      width={480}
    >
      <div className="columns">
        <Field label="From step or time">
          <Input value={place} onChange={setPlace} />
        </Field>
        <Field label="Delivery">
          <Select
            label="Delivery"
            value={delivery ?? ((withDraft && (taken.delivery as Delivery | undefined)) || run.summary.delivery)}
            options={DELIVERIES}
            onChange={setDelivery}
          />
        </Field>
      </div>
      <SettingsField lines={lines} onChange={setLines} keys={keys} />
      {unknownParamsIn(lines, scenario).map(({ key, message }, at) => (
        <p key={at} className="warning">
          {key}: {message}
        </p>
      ))}
      <Checkbox type="radio" name="commands" checked={sameArrivals} onChange={() => setSameArrivals(true)}>
        <strong>Same arrivals</strong> <span className="muted">The recorded commands are replayed.</span>
      </Checkbox>
      {canReact ? (
        <Checkbox type="radio" name="commands" checked={!sameArrivals} onChange={() => setSameArrivals(false)}>
          <strong>Controller reacts</strong> <span className="muted">It runs on, and sees the change.</span>
        </Checkbox>
      ) : (
        <p className="muted">This run's commands came from outside, so no controller can react to the change.</p>
      )}
      {endsLiveRun && (
        <p className="warning">
          Branching ends the live run, which cannot be continued. Its controller stays connected.
        </p>
      )}
      {listOf(taken) && (
        <Checkbox checked={withDraft} onChange={setWithDraft}>
          <span>
            Include the edits that have not run <span className="muted">({listOf(taken)})</span>
          </span>
        </Checkbox>
      )}
      {listOf(left) && <p className="warning">These edits would do nothing here, and are left out: {listOf(left)}</p>}
    </Dialog>
  );
}

function sortEdits(edits: Settings, blocked: ReadonlyMap<string, string>): [taken: Settings, left: Settings] {
  const those = (are: boolean): Settings =>
    Object.fromEntries(Object.entries(edits).filter(([key]) => blocked.has(key) === are));
  return [those(false), those(true)];
}

function listOf(settings: Settings): string {
  const all = Object.entries(settings).map(([key, value]) => `${key}=${settingText(value).slice(0, 32)}`);
  return (all.length > MAX_LISTED ? [...all.slice(0, MAX_LISTED), `and ${all.length - MAX_LISTED} more`] : all).join(
    ', ',
  );
}

function linesOf(settings: Settings): string {
  return Object.entries(settings)
    .map(([key, value]) => `${key}=${JSON.stringify(value)}`)
    .join('\n');
}

function settingsOf(lines: string): Settings {
  const written = lines.split('\n').filter((line) => line.trim() !== '');
  return Object.fromEntries(written.map(parseSetting));
}
