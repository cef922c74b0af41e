import { Download, Plus, X } from 'lucide-react';
import { lazy, Suspense, useEffect, useMemo, useState, type ReactElement } from 'react';
import { describeProblem, type Problem } from '../../../core/errors.ts';
import { PARAMETERS } from '../../../core/vehicle/parameters.ts';
import { useCommandItem } from '../../hooks/commands.ts';
import { useActiveRunId, useApplied, useRun } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { desktop, useSlice, workbench } from '../../hooks/workbench.ts';
import { compareDraft, type EditorId, type ValueRow } from '../../model/changes.ts';
import { attempt, Button, formatValue, IconButton, Menu, Picker, plural, Table, type Column } from '../../ui/index.ts';
import './editor.css';

const CodeEditor = lazy(async () => ({ default: (await import('./code-editor.tsx')).CodeEditor }));

/** Monaco takes a moment to start, so at launch the rest of the window goes first. */
const MONACO_DELAY_MS = 600;

export function ScenarioPanel(): ReactElement {
  return <EditorPanel id="scenario" />;
}

export function OverridesPanel(): ReactElement {
  return <EditorPanel id="overrides" />;
}

function EditorPanel({ id }: { id: EditorId }): ReactElement {
  const text = useSlice('draft', ({ draft }) => draft[`${id}Text`]);
  const check = useSlice('draft', (state) => state.check);
  const unrelated = useSlice('draft', (state) => state.unrelated);
  const applied = useApplied();
  const rows = useMemo(
    () => (check ? compareDraft(check, unrelated ? undefined : applied) : []),
    [check, applied, unrelated],
  );
  const listed = rows.filter((row) => (id === 'overrides' ? row.isOverride : row.changed));
  const changedKeys = useMemo(() => rows.filter((row) => row.changed).map((row) => row.key), [rows]);

  const [due, setDue] = useState(() => performance.now() > 5 * MONACO_DELAY_MS);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), MONACO_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  const preview = <pre className="editor-preview">{text.slice(0, 4000)}</pre>;

  return (
    <div className="pane">
      {id === 'overrides' && <OverridesBar />}
      <div className="grow">
        {due ? (
          <Suspense fallback={preview}>
            <CodeEditor id={id} changedKeys={changedKeys} />
          </Suspense>
        ) : (
          preview
        )}
      </div>
      <div className="editor-notes scroll">
        {check?.problems.map((problem) => (
          <ProblemRow key={describeProblem(problem)} problem={problem} tone="danger" />
        ))}
        {check?.warnings.map((problem) => (
          <ProblemRow key={describeProblem(problem)} problem={problem} tone="warning" />
        ))}
        {id === 'scenario' && check?.terrain && <p className="editor-terrain muted">{check.terrain}</p>}
        {listed.length > 0 && (
          <Table label="Base, applied and draft values" columns={COLUMNS} rows={listed} rowKey={(row) => row.key} />
        )}
      </div>
      <DraftStatus changes={changedKeys.length} />
    </div>
  );
}

const COLUMNS: Column<ValueRow>[] = [
  { header: 'Key', cell: ({ key, name, unit }) => <span title={unit ? `${key}, in ${unit}` : key}>{name}</span> },
  {
    header: 'Base',
    numeric: true,
    cell: ({ base }) => (
      <span className="muted" title={base}>
        {base}
      </span>
    ),
  },
  { header: 'Applied', numeric: true, cell: ({ applied }) => <span title={applied}>{applied}</span> },
  {
    header: 'Draft',
    numeric: true,
    cell: ({ draft, changed }) =>
      changed ? (
        <strong className="warning" title={draft}>
          {draft}
        </strong>
      ) : (
        draft
      ),
  },
];

function ProblemRow({ problem, tone }: { problem: Problem; tone: string }): ReactElement {
  return (
    <button type="button" className={`list-row problem ${tone}`} onClick={() => workbench.draft.showProblem(problem)}>
      {describeProblem(problem)}
    </button>
  );
}

function DraftStatus({ changes }: { changes: number }): ReactElement {
  const run = useRun(useActiveRunId());
  const problems = useSlice('draft', ({ check }) => check?.problems.length ?? 0);
  const unrelated = useSlice('draft', (state) => state.unrelated);
  let [tone, text] = ['muted', `Applied in run #${run?.number}`];
  if (problems > 0) [tone, text] = ['danger', `${plural(problems, 'problem')} to fix before it can run`];
  else if (unrelated || !run) [tone, text] = ['warning', 'Draft, not run yet'];
  else if (changes > 0) [tone, text] = ['warning', `Draft: ${plural(changes, 'change')} from run #${run.number}`];
  return (
    <div className="row footnote">
      <span className={`grow truncate ${tone}`} role="status" data-testid="draft-status">
        {text}
      </span>
      {run && tone !== 'muted' && (
        <Button variant="link" onClick={() => void attempt(() => workbench.draft.loadOfRun(run.id))}>
          Revert to #{run.number}
        </Button>
      )}
    </div>
  );
}

function OverridesBar(): ReactElement {
  const [picking, setPicking] = useState(false);
  const token = useSlice('draft', ({ draft }) => draft.vehicleFile);
  const base = useSlice('draft', ({ check }) => check?.parameters);
  const named = useSlice('draft', ({ check }) => check?.scenario?.vehicle.file);
  const copied = useRun(useSlice('draft', ({ draft }) => draft.fromRun));
  const opened = useLoad(token, () => desktop.recentFiles()).data?.find((file) => file.token === token);
  const choices = PARAMETERS.map(({ key, unit, description, default: standard }) => ({
    label: key,
    group: key.split('.')[0],
    detail: description,
    end: formatValue(base?.[key] ?? standard, unit),
    onSelect: () => workbench.draft.editOverride(key, base?.[key] ?? standard),
  }));
  return (
    <div className="toolbar">
      <span className="muted truncate" title={opened?.path}>
        Base:{' '}
        {token === null
          ? (named ?? (copied ? `the values of run #${copied.number}` : 'built-in polaris.json'))
          : (opened?.name ?? 'the opened file')}
      </span>
      {token !== null && (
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
