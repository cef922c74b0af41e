import type { ReactNode } from 'react';
import { refreshLibrary, useLibrary } from '../state/runs.ts';
import { useActiveRunId } from '../state/view.ts';
import { EmptyState, ErrorState, Loading } from '../ui/index.ts';

interface RunGateProps {
  /** What the panel will show once a run is open. */
  promise: string;
  children: (runId: string) => ReactNode;
}

/** Shows a panel's content for the active run, or else why there is none. */
export function RunGate({ promise, children }: RunGateProps): ReactNode {
  const runId = useActiveRunId();
  const error = useLibrary((library) => library.error);
  const loaded = useLibrary((library) => library.runs !== null);
  if (runId !== null) return children(runId);
  if (error) return <ErrorState title="The saved runs cannot be read" error={error} onRetry={refreshLibrary} />;
  return loaded ? (
    <EmptyState title="No run is open">Press Run, or pick an example. {promise}</EmptyState>
  ) : (
    <Loading />
  );
}
