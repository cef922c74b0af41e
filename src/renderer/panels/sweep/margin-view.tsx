import { Crosshair } from 'lucide-react';
import type { ReactElement, SyntheticEvent } from 'react';
import type { Probe } from '../../../core/analysis/bisect.ts';
import { useTask } from '../../hooks/runs.ts';
import { call, useSlice, workbench } from '../../hooks/workbench.ts';
import type { SweepState } from '../../model/sweep.ts';
import { attempt, Badge, Banner, Button, EmptyState, Input, Table, type Column } from '../../ui/index.ts';
import { TaskStatus } from '../../widgets/task-status.tsx';
import { DraftName } from './draft-name.tsx';
import { KeyInput } from './key-input.tsx';
import { OpeningNote } from './opening-note.tsx';

export function MarginView(): ReactElement {
  const margin = useSlice('sweep', (state) => state.margin);
  return (
    <div className="pane">
      <MarginForm />
      <TaskStatus task="margin" />
      {margin ? (
        <Result margin={margin} />
      ) : (
        <EmptyState icon={Crosshair} title="Find where a scenario starts to fail">
          The range is halved until a passing and a failing value lie side by side. Unless you give a criterion, a run
          fails if it breaks the scenario’s “expect”, or without one at its first timeout.
        </EmptyState>
      )}
    </div>
  );
}

function MarginForm(): ReactElement {
  const { interval, criterion, seeds } = useSlice('sweep');
  const { progress } = useTask('margin');
  const runnable = useSlice('draft', ({ check }) => Boolean(check?.scenario));
  const { key, low, high } = interval;
  const edit = (change: Partial<typeof interval>): void =>
    workbench.sweep.choose({ interval: { ...interval, ...change } });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    void workbench.sweep.findMargin();
  };
  return (
    <form className="search-form" aria-label="Margin" onSubmit={submit}>
      <div className="row">
        <span className="muted form-label">Vary</span>
        <KeyInput label="Key" example="link.outages[0].ms" value={key} onChange={(text) => edit({ key: text })} />
        <span className="muted">from</span>
        <Input
          className="grow mono"
          aria-label="From"
          placeholder="0"
          value={low}
          onChange={(text) => edit({ low: text })}
        />
        <span className="muted">to</span>
        <Input
          className="grow mono"
          aria-label="To"
          placeholder="500"
          value={high}
          onChange={(text) => edit({ high: text })}
        />
      </div>
      <div className="row">
        <span className="muted form-label">While</span>
        <Input
          className="grow mono"
          aria-label="Criterion"
          placeholder="expect, timeouts, or stop.distanceM<=9"
          value={criterion}
          onChange={(text) => workbench.sweep.choose({ criterion: text })}
        />
      </div>
      <div className="row">
        <span className="muted form-label">Seeds</span>
        <Input
          className="seeds-input"
          aria-label="Seeds"
          inputMode="numeric"
          value={seeds}
          onChange={(text) => workbench.sweep.choose({ seeds: text })}
        />
        <DraftName />
        <Button
          type="submit"
          variant="primary"
          icon={Crosshair}
          disabled={progress !== null || !runnable || !key || !low || !high}
        >
          Find the margin
        </Button>
      </div>
    </form>
  );
}

function Result({ margin }: { margin: NonNullable<SweepState['margin']> }): ReactElement {
  const { key, text, criterion, expect, flips, passesAt, failsAt, probes, draft } = margin;
  const columns: Column<Probe>[] = [
    { header: key, cell: ({ value }) => value },
    {
      header: 'Result',
      cell: ({ problem }) => <Badge tone={problem ? 'danger' : 'good'}>{problem ? 'failed' : 'passed'}</Badge>,
    },
    { header: 'Why', cell: ({ problem, seed }) => (seed === undefined ? problem : `Seed ${seed}: ${problem}`) },
  ];
  return (
    <>
      <Banner tone={passesAt === null || failsAt === null || flips > 1 ? 'warning' : 'accent'}>
        <p className="selectable">
          <strong>{text}</strong> <span>{criterion}</span>
        </p>
      </Banner>
      <div className="grow scroll">
        <Table
          label="Runs tried"
          columns={columns}
          rows={probes.toSorted((a, b) => a.value - b.value)}
          rowKey={({ value }) => value}
          isSelected={({ value }) => value === passesAt || value === failsAt}
          onOpen={({ value, seed }) =>
            void attempt(() => workbench.sweep.showRun(call('margin.open', { draft, key, value, seed, expect })))
          }
        />
      </div>
      <OpeningNote />
    </>
  );
}
