import { Plus, Radar, Save, X } from 'lucide-react';
import type { ReactElement, SyntheticEvent } from 'react';
import type { Finding, HuntResult } from '../../../protocol/hunt.ts';
import { useTask } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import {
  attempt,
  Banner,
  Button,
  EmptyState,
  IconButton,
  Input,
  plural,
  Select,
  Table,
  type Column,
} from '../../ui/index.ts';
import { TaskStatus } from '../../widgets/task-status.tsx';
import { DraftName } from './draft-name.tsx';
import { HuntPlot } from './hunt-plot.tsx';
import { KeyInput } from './key-input.tsx';

const SEVERITIES = [
  { value: '0.25', label: 'A quarter' },
  { value: '0.5', label: 'Half' },
  { value: '1', label: 'Usual' },
  { value: '2', label: 'Double' },
  { value: '4', label: 'Four times' },
];

const FINDINGS: Column<Finding>[] = [
  { header: 'Bound', cell: ({ key }) => <span className="mono">{key}</span> },
  { header: 'The mildest way found to break it', cell: ({ text }) => <span className="hunt-finding">{text}</span> },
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
  const runnable = useSlice('draft', ({ check }) => Boolean(check?.scenario));
  const resumes = useWorkbench(({ hunt }) => hunt.canResume) && !running;
  const { hunt } = workbench;
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    void hunt.start();
  };
  return (
    <form className="search-form" aria-label="Hunt" onSubmit={submit}>
      {ranges.map((range, i) => {
        const edit = (change: Partial<typeof range>): void =>
          hunt.edit({ ranges: ranges.with(i, { ...range, ...change }) });
        return (
          <div key={i} className="row">
            <span className="muted form-label">{i === 0 ? 'Vary' : 'and'}</span>
            <KeyInput
              label={`Key ${i + 1}`}
              example="link.outages[0].ms"
              value={range.key}
              onChange={(key) => edit({ key })}
            />
            <span className="muted">from</span>
            <Input
              className="grow mono"
              aria-label={`From ${i + 1}`}
              placeholder="0"
              value={range.low}
              onChange={(low) => edit({ low })}
            />
            <span className="muted">to</span>
            <Input
              className="grow mono"
              aria-label={`To ${i + 1}`}
              placeholder="90"
              value={range.high}
              onChange={(high) => edit({ high })}
            />
            <IconButton
              label="Remove this range"
              icon={X}
              onClick={() => hunt.edit({ ranges: ranges.toSpliced(i, 1) })}
            />
          </div>
        );
      })}
      <div className="row">
        <span className="muted form-label">{ranges.length === 0 && 'Vary'}</span>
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
      </div>
      <div className="row">
        <span className="muted form-label">While</span>
        <Input
          className="grow mono"
          aria-label="Criterion"
          placeholder="expect, timeouts, or stop.distanceM<=9"
          value={criterion}
          onChange={(text) => hunt.edit({ criterion: text })}
        />
      </div>
      <div className="row">
        <span className="muted form-label">Runs</span>
        <Input
          className="seeds-input"
          aria-label="Runs"
          inputMode="numeric"
          value={runs}
          onChange={(text) => hunt.edit({ runs: text })}
        />
        <DraftName />
        <Button type="submit" variant="primary" icon={Radar} disabled={running || !runnable}>
          {resumes ? 'Resume the hunt' : 'Start the hunt'}
        </Button>
      </div>
    </form>
  );
}

function Headline({ result: { found, text, criterion, runs, warnings } }: { result: HuntResult }): ReactElement {
  return (
    <Banner tone={found ? 'danger' : 'accent'}>
      <p className="grow selectable">
        <strong>{text}</strong> {found && `${plural(runs, 'run')} searched. `}
        {[criterion, ...warnings].join(' ')}
      </p>
      {found && (
        <Button icon={Save} onClick={() => void attempt(() => workbench.hunt.saveScenario())}>
          Save as a test…
        </Button>
      )}
    </Banner>
  );
}
