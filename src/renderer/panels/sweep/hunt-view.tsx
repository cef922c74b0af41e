import { Plus, Radar, Save, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Finding, HuntResult } from '../../../protocol/hunt.ts';
import { useTask } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { attempt, Banner, Button, EmptyState, IconButton, plural, Select, Table, type Column } from '../../ui/index.ts';
import { TaskStatus } from '../../widgets/task-status.tsx';
import { HuntPlot } from './hunt-plot.tsx';
import { CriterionRow, FormRow, RangeInputs, SearchForm, StartRow } from './search-form.tsx';

const SEVERITIES = [
  { value: '0.25', label: 'A quarter' },
  { value: '0.5', label: 'Half' },
  { value: '1', label: 'Usual' },
  { value: '2', label: 'Double' },
  { value: '4', label: 'Four times' },
];

const FINDINGS: Column<Finding>[] = [
  { header: 'Bound', cell: ({ key }) => <span className="mono">{key}</span> },
  {
    header: 'The mildest way found to break it',
    cell: ({ text, note }) => (
      <span className="hunt-finding">
        {text} {note}
      </span>
    ),
  },
];

export function HuntView(): ReactElement {
  const { trials, result } = useSlice('hunt');
  return (
    <div className="pane">
      <HuntForm />
      <TaskStatus task="hunt" />
      {trials.length > 0 ? (
        <div className="grow scroll">
          {result && <Headline result={result} />}
          <HuntPlot trials={trials} />
          {result && result.findings.length > 1 && (
            <Table
              label="Bounds that broke"
              columns={FINDINGS}
              rows={result.findings}
              rowKey={({ key }) => key}
              onOpen={({ varied }) => void attempt(() => workbench.hunt.open(varied))}
            />
          )}
        </div>
      ) : (
        <EmptyState icon={Radar} title="Find the mildest faults that break it">
          With no ranges, it tries outages, stalls, delay, loss, wetter soil and cargo, aimed at the moments that matter
          in the clean run.
        </EmptyState>
      )}
    </div>
  );
}

function HuntForm(): ReactElement {
  const { ranges, severity, runs, criterion } = useSlice('hunt');
  const running = useTask('hunt').progress !== null;
  const resumes = useWorkbench(({ hunt }) => hunt.canResume) && !running;
  const { hunt } = workbench;
  return (
    <SearchForm label="Hunt" onSubmit={() => hunt.start()}>
      {ranges.map((range, i) => (
        <FormRow key={i} label={i === 0 ? 'Vary' : 'and'}>
          <RangeInputs
            range={range}
            number={i + 1}
            exampleHigh="90"
            onChange={(edited) => hunt.edit({ ranges: ranges.with(i, edited) })}
          />
          <IconButton
            label="Remove this range"
            icon={X}
            onClick={() => hunt.edit({ ranges: ranges.toSpliced(i, 1) })}
          />
        </FormRow>
      ))}
      <FormRow label={ranges.length === 0 ? 'Vary' : ''}>
        {ranges.length === 0 && (
          <>
            <span>the field faults, at a severity of</span>
            <Select
              label="Severity"
              value={severity}
              options={SEVERITIES}
              onChange={(chosen) => hunt.edit({ severity: chosen })}
            />
          </>
        )}
        <Button icon={Plus} onClick={() => hunt.edit({ ranges: [...ranges, { key: '', low: '', high: '' }] })}>
          {ranges.length === 0 ? 'Your own range' : 'Range'}
        </Button>
      </FormRow>
      <CriterionRow value={criterion} onChange={(text) => hunt.edit({ criterion: text })} />
      <StartRow
        task="hunt"
        count={{ label: 'Runs', value: runs, onChange: (text) => hunt.edit({ runs: text }) }}
        icon={Radar}
        action={resumes ? 'Resume the hunt' : 'Start the hunt'}
      />
    </SearchForm>
  );
}

function Headline({
  result: { found, text, criterion, runs, findings, warnings },
}: {
  result: HuntResult;
}): ReactElement {
  const save = found && (
    <Button icon={Save} onClick={() => void attempt(() => workbench.hunt.saveScenario())}>
      Save as a test…
    </Button>
  );
  return (
    <Banner tone={found ? 'danger' : 'accent'} action={save}>
      <strong>{text}</strong> {found && `${plural(runs, 'run')} searched. `}
      {[findings[0]?.note, criterion, ...warnings].filter(Boolean).join(' ')}
    </Banner>
  );
}
