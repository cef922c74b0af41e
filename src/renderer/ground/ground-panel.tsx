import type { LucideIcon } from 'lucide-react';
import type { ComponentType, ReactElement } from 'react';
import { useActiveRunId, useCursor } from '../hooks/runs.ts';
import { Banner, EmptyState, ErrorState, Loading } from '../ui/index.ts';
import { useMarks, type Marks } from './marks.ts';
import { useGround, type Ground } from './use-ground.ts';
import './ground.css';

export interface GroundViewProps {
  ground: Ground;
  marks: Marks;
}

interface GroundPanelProps {
  icon: LucideIcon;
  View: ComponentType<GroundViewProps>;
}

/** Gives a view the active run's ground and marks at the cursor, or says why there are none. */
export function GroundPanel({ icon, View }: GroundPanelProps): ReactElement {
  const runId = useActiveRunId();
  const step = useCursor();
  const { data: ground, error, retry } = useGround(runId, step);
  if (runId === null) {
    return (
      <EmptyState icon={icon} title="No run to show">
        Run a scenario, or choose a saved run, to see the Ranger on its ground.
      </EmptyState>
    );
  }
  if (error) return <ErrorState error={error} onRetry={retry} />;
  return ground ? <Marked runId={runId} step={step} ground={ground} View={View} /> : <Loading />;
}

interface MarkedProps {
  runId: string;
  step: number;
  ground: Ground;
  View: ComponentType<GroundViewProps>;
}

function Marked({ runId, step, ground, View }: MarkedProps): ReactElement {
  const { marks, error } = useMarks(runId, step, ground);
  return (
    <div className="pane">
      {error && <Banner tone="warning">Ruts and crushed crop are not shown. {error.message}</Banner>}
      <View ground={ground} marks={marks} />
    </div>
  );
}
