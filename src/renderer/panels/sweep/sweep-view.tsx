import { Grid3x3 } from 'lucide-react';
import type { ReactElement } from 'react';
import { useTask } from '../../hooks/runs.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { useSlice } from '../../hooks/workbench.ts';
import { EmptyState, ErrorState, Loading } from '../../ui/index.ts';
import { TaskStatus } from '../../widgets/task-status.tsx';
import { SweepForm } from './sweep-form.tsx';
import { SweepResults } from './sweep-results.tsx';

const REFRESH_MS = 1000;

export function SweepView(): ReactElement {
  const { progress } = useTask('sweep');
  const chosenId = useSlice('sweep', (state) => state.sweepId);
  const version = `${chosenId} ${progress?.done}`;
  const list = useQuery('sweep.list', {}, { version, intervalMs: progress ? REFRESH_MS : 0 });
  const sweep = list.data?.find(({ id }) => id === chosenId) ?? list.data?.at(0);
  return (
    <div className="pane">
      <SweepForm />
      <TaskStatus task="sweep" />
      {list.error ? (
        <ErrorState error={list.error} onRetry={list.retry} />
      ) : !list.data ? (
        <Loading />
      ) : sweep ? (
        <SweepResults key={sweep.id} sweep={sweep} sweeps={list.data} />
      ) : (
        <EmptyState icon={Grid3x3} title="Run one scenario over many values">
          Name a scenario key or a vehicle parameter, and the values to try. Variants with the same seed meet the same
          link faults, so what differs comes from the values.
        </EmptyState>
      )}
    </div>
  );
}
