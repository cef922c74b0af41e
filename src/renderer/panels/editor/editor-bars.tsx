/** The bars above and below an editor. */
import { Download, Plus, X } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { PARAMETERS } from '../../../core/vehicle/parameters.ts';
import type { RunInfo } from '../../../protocol/library.ts';
import { useCommandItem } from '../../hooks/commands.ts';
import { useActiveRunId, useRun } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import type { EditorId } from '../../model/changes.ts';
import { attempt, Button, formatValue, IconButton, Menu, Picker, plural } from '../../ui/index.ts';

/** Says whose text is shown, and switches between the draft's and the open run's. */
export function SourceBar({ id }: { id: EditorId }): ReactElement {
  const run = useRun(useActiveRunId());
  const showsRun = useSlice('draft', (state) => state.showsRun) && run !== undefined;
  const { name, path, modified, own } = useWorkbench(({ draft, files }) => {
    const { scenarioFile, overridesFile } = draft.state.draft;
    const isOwn = id === 'overrides' && overridesFile !== undefined;
    const file = files.file(isOwn ? overridesFile : scenarioFile);
    const isModified = file ? files.isModified(file.token) : draft.isModified;
    return { name: file?.name ?? draft.name, path: file?.path, modified: isModified, own: isOwn };
  });
  return (
    <div className="toolbar source-bar" role="group" aria-label={`Whose ${id} is shown`}>
      <Button
        variant="quiet"
        className="source-draft"
        pressed={!showsRun}
        title={`${path ?? 'The draft has no file yet'}${modified ? '\nIt has unsaved edits.' : ''}`}
        onClick={() => workbench.draft.showRun(false)}
      >
        <span className="truncate">{path ? name : `Draft: ${name}`}</span>
        {modified && '•'}
      </Button>
      {own && <IconButton label={`Close ${name}`} icon={X} onClick={() => workbench.draft.closeOverridesFile()} />}
      <span className="grow" />
      {run && (
        <Button variant="quiet" pressed={showsRun} onClick={() => workbench.draft.showRun(true)}>
          Text of #{run.number}
        </Button>
      )}
    </div>
  );
}

export function DraftStatus({ changes }: { changes: number }): ReactElement {
  const run = useRun(useActiveRunId());
  const problems = useSlice('draft', ({ check }) => check?.problems.length ?? 0);
  const owned = useWorkbench(({ draft }) => draft.owns(run?.id));
  const hasRun = useSlice('draft', ({ runIds }) => runIds.length > 0);
  let [tone, text] = ['muted', `Applied in run #${run?.number}`];
  if (problems > 0) [tone, text] = ['danger', `${plural(problems, 'problem')} to fix before it can run`];
  else if (!run || !hasRun) [tone, text] = ['warning', 'Draft, not run yet'];
  else if (!owned) [tone, text] = ['warning', `Run #${run.number} is not from this draft`];
  else if (changes > 0) [tone, text] = ['warning', `Draft: ${plural(changes, 'change')} from run #${run.number}`];
  return (
    <div className="row footnote">
      <span className={`grow truncate ${tone}`} role="status" data-testid="draft-status">
        {text}
      </span>
      {run && !owned && <EditCopy run={run}>Edit a copy of #{run.number}</EditCopy>}
      {run && owned && tone !== 'muted' && (
        <Button variant="link" onClick={() => void attempt(() => workbench.draft.revertTo(run.id))}>
          Revert to #{run.number}
        </Button>
      )}
    </div>
  );
}

export function EditCopy({ run, children }: { run: RunInfo; children: ReactNode }): ReactElement {
  return (
    <Button variant="link" onClick={() => void attempt(() => workbench.draft.loadOfRun(run.id))}>
      {children}
    </Button>
  );
}

export function OverridesBar(): ReactElement {
  const [picking, setPicking] = useState(false);
  const base = useSlice('draft', ({ check }) => check?.parameters);
  const named = useSlice('draft', ({ check }) => check?.scenario?.vehicle.file);
  const copied = useRun(useSlice('draft', ({ draft }) => draft.fromRun));
  const opened = useWorkbench(({ draft, files }) => files.file(draft.state.draft.vehicleFile));
  const choices = PARAMETERS.map(({ key, unit, description, default: standard }) => ({
    label: key,
    group: key.split('.')[0],
    detail: description,
    end: formatValue(base?.[key] ?? standard, unit),
    onSelect: () => workbench.draft.editOverride(key, base?.[key] ?? standard),
  }));
  // A copy has the values that its run had, whatever their file holds now.
  return (
    <div className="toolbar">
      <span className="muted truncate" title={opened?.path}>
        Base: {opened?.name ?? (copied ? `the values of run #${copied.number}` : (named ?? 'built-in polaris.json'))}
      </span>
      {opened && (
        <IconButton label="Stop using this file" icon={X} onClick={() => workbench.draft.edit({ vehicleFile: null })} />
      )}
      <span className="grow" />
      <IconButton label="Add an override" icon={Plus} onClick={() => setPicking(true)}>
        Add
      </IconButton>
      <Menu items={[useCommandItem('file.saveOverrides'), useCommandItem('file.copyFlags')]}>
        <IconButton label="Export the overrides" icon={Download} />
      </Menu>
      {picking && <Picker label="Find a vehicle parameter" choices={choices} onClose={() => setPicking(false)} />}
    </div>
  );
}
