import { useState, type ReactElement } from 'react';
import { InputError } from '../../../core/errors.ts';
import { DELIVERIES, type Delivery } from '../../../core/scenario/schema.ts';
import { OVERRIDE_PREFIX, parseSetting, pathOf } from '../../../core/scenario/settings.ts';
import type { ParametersOf } from '../../../protocol/api.ts';
import { closeDialog } from '../../hooks/commands.ts';
import { useActiveRunId, useApplied, useRun } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { compareDraft } from '../../model/changes.ts';
import { runLabel } from '../../model/library.ts';
import { parsePlace } from '../../model/place.ts';
import { attempt, Button, Checkbox, Dialog, Field, Input, Select } from '../../ui/index.ts';

type Settings = NonNullable<ParametersOf<'session.branch'>['settings']>;

const MAX_LISTED = 4;

export function BranchDialog(): ReactElement | undefined {
  const run = useRun(useActiveRunId());
  const { proposal } = useSlice('layout');
  const { delivery: proposed, ...others } = proposal?.settings ?? {};
  const edited = useSlice('draft', ({ ranAs, unrelated }) => ranAs === null && !unrelated);
  const draftDelivery = useSlice('draft', ({ check }) => check?.scenario?.delivery);

  const [place, setPlace] = useState(() => String(proposal?.step ?? workbench.view.cursor));
  const [delivery, setDelivery] = useState(proposed as Delivery | undefined);
  const [lines, setLines] = useState(() => linesOf(others));
  // A proposed cure is tried by itself.
  const [withDraft, setWithDraft] = useState(edited && !proposal);
  const [sameArrivals, setSameArrivals] = useState(!Object.keys(others).some((key) => key.startsWith('controller.')));
  const [refused, setRefused] = useState(false);
  if (!run) return undefined;

  const settings = (): Settings => ({ ...(delivery && { delivery }), ...settingsOf(lines) });
  const branch = async (): Promise<void> => {
    const step = parsePlace(place, run.summary.stepHz, workbench.session.headOf(run.id));
    const draft = withDraft ? workbench.draft.state.draft : undefined;
    try {
      await workbench.launch.branch({ runId: run.id, step, draft, settings: settings(), sameArrivals });
    } catch (error) {
      setRefused(error instanceof InputError && error.message.includes('fresh run'));
      throw error;
    }
  };
  const startFresh = (): void => void attempt(() => runFromStart(settings(), withDraft ? null : run.id));

  return (
    <Dialog
      title={`Branch from ${runLabel(run)}`}
      onClose={closeDialog}
      action={{ label: 'Branch', run: branch }}
      footer={refused && <Button onClick={startFresh}>Start a fresh run instead</Button>}
      width={480}
    >
      <div className="columns">
        <Field label="From step or time">
          <Input value={place} onChange={setPlace} />
        </Field>
        <Field label="Delivery">
          <Select
            label="Delivery"
            value={delivery ?? ((withDraft && draftDelivery) || run.summary.delivery)}
            options={DELIVERIES}
            onChange={setDelivery}
          />
        </Field>
      </div>
      <Field label="Other changes" hint="One a line, such as link.delayMs=40 or polaris.chassis.dry_mass_kg=950.">
        <textarea
          className="input mono"
          rows={3}
          spellCheck={false}
          value={lines}
          onChange={(event) => setLines(event.target.value)}
        />
      </Field>
      {edited && (
        <Checkbox checked={withDraft} onChange={setWithDraft}>
          <span>
            Include the changes in the editors <DraftChanges />
          </span>
        </Checkbox>
      )}
      <CommandSource sameArrivals={sameArrivals} onChange={setSameArrivals} />
    </Dialog>
  );
}

/** The draft may differ from this run in more than the user has typed, as when it was opened from a sweep. */
function DraftChanges(): ReactElement | null {
  const [check, applied] = [useSlice('draft', (state) => state.check), useApplied()];
  const changes = check ? compareDraft(check, applied).filter(({ changed }) => changed) : [];
  const listed = changes.slice(0, MAX_LISTED).map(({ name, draft }) => `${name}=${draft.slice(0, 24)}`);
  if (changes.length > MAX_LISTED) listed.push(`and ${changes.length - MAX_LISTED} more`);
  return listed.length > 0 ? <span className="muted">({listed.join(', ')})</span> : null;
}

function CommandSource({
  sameArrivals,
  onChange,
}: {
  sameArrivals: boolean;
  onChange: (same: boolean) => void;
}): ReactElement {
  return (
    <>
      <Checkbox type="radio" name="commands" checked={sameArrivals} onChange={() => onChange(true)}>
        <strong>Same arrivals</strong> <span className="muted">The recorded commands are replayed.</span>
      </Checkbox>
      <Checkbox type="radio" name="commands" checked={!sameArrivals} onChange={() => onChange(false)}>
        <strong>Controller reacts</strong> <span className="muted">It runs on, and sees the change.</span>
      </Checkbox>
    </>
  );
}

function linesOf(settings: Readonly<Record<string, unknown>>): string {
  return Object.entries(settings)
    .map(([key, value]) => `${key}=${JSON.stringify(value)}`)
    .join('\n');
}

function settingsOf(lines: string): Settings {
  const written = lines.split('\n').filter((line) => line.trim() !== '');
  return Object.fromEntries(written.map(parseSetting)) as Settings;
}

/** Puts the changes into the text of a run, or with none into the present draft, and runs that. */
async function runFromStart(settings: Settings, runId: string | null): Promise<void> {
  if (runId !== null) await workbench.draft.loadOfRun(runId);
  Object.entries(settings).forEach(([key, value]) => putInDraft(key, value));
  closeDialog();
  await workbench.commands.run('run.start');
}

function putInDraft(key: string, value: unknown): void {
  if (key.startsWith(OVERRIDE_PREFIX))
    workbench.draft.editOverride(key.slice(OVERRIDE_PREFIX.length), value === null ? undefined : Number(value));
  else workbench.draft.editScenario(pathOf(key), value);
}
