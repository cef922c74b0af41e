import { Crosshair } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Probe } from '../../../core/analysis/bisect.ts';
import { call, useSlice, workbench } from '../../hooks/workbench.ts';
import type { SweepState } from '../../model/sweep.ts';
import { attempt, Badge, Banner, EmptyState, Input, Table, type Column } from '../../ui/index.ts';
import { TaskStatus } from '../../widgets/task-status.tsx';
import { OpeningNote } from './opening-note.tsx';
import { CriterionRow, FormRow, RangeInputs, SearchForm, StartRow } from './search-form.tsx';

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
  const { interval, resolution, criterion, seeds } = useSlice('sweep');
  const { sweep } = workbench;
  return (
    <SearchForm label="Margin" onSubmit={() => sweep.findMargin()}>
      <FormRow label="Vary">
        <RangeInputs range={interval} exampleHigh="500" onChange={(edited) => sweep.choose({ interval: edited })} />
      </FormRow>
      <FormRow label="Within">
        <Input
          className="grow mono"
          aria-label="Within"
          placeholder="1% of the range or less. A wider gap takes fewer runs."
          value={resolution}
          onChange={(text) => sweep.choose({ resolution: text })}
        />
      </FormRow>
      <CriterionRow value={criterion} onChange={(text) => sweep.choose({ criterion: text })} />
      <StartRow
        task="margin"
        count={{ label: 'Seeds', value: seeds, onChange: (text) => sweep.choose({ seeds: text }) }}
        icon={Crosshair}
        action="Find the margin"
        isFilledIn={Object.values(interval).every(Boolean)}
      />
    </SearchForm>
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
