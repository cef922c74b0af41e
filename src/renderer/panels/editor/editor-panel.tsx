import { lazy, Suspense, useEffect, useMemo, useState, type ReactElement } from 'react';
import { settingText } from '../../../core/analysis/wording.ts';
import { describeProblem, type Problem } from '../../../core/errors.ts';
import { OVERRIDE_PREFIX } from '../../../core/scenario/settings.ts';
import type { RunInfo } from '../../../protocol/library.ts';
import { useActiveRunId, useApplied, useRun, type Applied } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { compareDraft, type EditorId, type ValueRow } from '../../model/changes.ts';
import { formatCount, Loading, Table, type Column } from '../../ui/index.ts';
import { DiskNotice } from '../../widgets/disk-notice.tsx';
import { DraftStatus, EditCopy, OverridesBar, SourceBar } from './editor-bars.tsx';
import './editor.css';

const RunText = lazy(async () => ({ default: (await import('./code-editor.tsx')).RunText }));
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
  const run = useRun(useActiveRunId());
  const showsRun = useSlice('draft', (state) => state.showsRun);
  const applied = useApplied();
  return (
    <div className="pane">
      <SourceBar id={id} />
      {run && showsRun ? <SavedText id={id} run={run} applied={applied} /> : <DraftText id={id} applied={applied} />}
    </div>
  );
}

interface TextProps {
  id: EditorId;
  applied: Applied | undefined;
}

function SavedText({ id, run, applied }: TextProps & { run: RunInfo }): ReactElement {
  const markedKeys = useMemo(() => applied?.amendments.map(({ key }) => key) ?? [], [applied]);
  return (
    <>
      <div className="grow">
        <Suspense fallback={<Loading />}>
          <RunText id={id} text={applied?.draft[`${id}Text`] ?? ''} markedKeys={markedKeys} />
        </Suspense>
      </div>
      <div className="editor-notes scroll">
        <Amendments id={id} applied={applied} />
      </div>
      <div className="row footnote">
        <span className="grow truncate muted">Read only. Run starts the draft.</span>
        <EditCopy run={run}>Edit a copy</EditCopy>
      </div>
    </>
  );
}

function DraftText({ id, applied: ofRun }: TextProps): ReactElement {
  const text = useSlice('draft', ({ draft }) => draft[`${id}Text`]);
  const check = useSlice('draft', (state) => state.check);
  const { scenarioFile, overridesFile, vehicleFile } = useSlice('draft', ({ draft }) => draft);
  const applied = useWorkbench(({ draft, view }) => draft.owns(view.state.runId)) ? ofRun : undefined;
  const rows = useMemo(() => (check ? compareDraft(check, applied) : []), [check, applied]);
  const listed = rows.filter((row) => (id === 'overrides' ? row.isOverride : row.changed));
  const changedKeys = useMemo(() => rows.filter((row) => row.changed).map((row) => row.key), [rows]);

  const [due, setDue] = useState(() => performance.now() > 5 * MONACO_DELAY_MS);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), MONACO_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  const preview = <pre className="editor-preview">{text.slice(0, 4000)}</pre>;

  return (
    <>
      {id === 'overrides' && <OverridesBar />}
      <DiskNotice token={(id === 'overrides' && overridesFile) || scenarioFile} />
      {id === 'overrides' && <DiskNotice token={vehicleFile} />}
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
        <Amendments id={id} applied={applied} />
        {listed.length > 0 && (
          <Table label="Base, applied and draft values" columns={COLUMNS} rows={listed} rowKey={(row) => row.key} />
        )}
      </div>
      <DraftStatus changes={changedKeys.length} />
    </>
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

/** From which step each of a branch's changes applied. */
function Amendments({ id, applied }: TextProps): ReactElement[] | undefined {
  const run = useRun(useActiveRunId());
  const brief = (value: unknown): string => (value === null ? 'unset' : settingText(value).slice(0, 40));
  return applied?.amendments
    .filter(({ key }) => key.startsWith(OVERRIDE_PREFIX) === (id === 'overrides'))
    .map(({ key, step, before, after }) => (
      <button
        key={`${key} ${step}`}
        type="button"
        className="list-row problem muted"
        onClick={() => workbench.view.jumpTo(step)}
      >
        From step {formatCount(step)} of #{run?.number}: {key.replace(OVERRIDE_PREFIX, '')} = {brief(after)}, was{' '}
        {brief(before)}
      </button>
    ));
}
