import type { ReactElement, ReactNode } from 'react';
import { useActiveRunId, useIsMeasured } from '../hooks/runs.ts';
import { useSlice, workbench } from '../hooks/workbench.ts';
import { EmptyState, ErrorState, Loading } from '../ui/index.ts';

interface RunGateProps {
  /** What the panel will show once a run is open. */
  promise: string;
  /** Set where a measured run has nothing to show: what it is that a log lacks. */
  logLacks?: string;
  children: (runId: string) => ReactNode;
}

/** Shows a panel's content for the active run, or else why there is none. */
export function RunGate({ promise, logLacks, children }: RunGateProps): ReactNode {
  const runId = useActiveRunId();
  const error = useSlice('library', (library) => library.error);
  const loaded = useSlice('library', (library) => library.runs !== null);
  const isMeasured = useIsMeasured(runId);
  if (isMeasured && logLacks) return <NotInLog what={logLacks} />;
  if (runId !== null) return children(runId);
  if (error)
    return (
      <ErrorState
        title="The saved runs cannot be read"
        error={error}
        onRetry={() => void workbench.library.refresh()}
      />
    );
  return loaded ? (
    <EmptyState title="No run is open">Press Run, or pick an example. {promise}</EmptyState>
  ) : (
    <Loading />
  );
}

export function NotInLog({ what }: { what: string }): ReactElement {
  return <EmptyState title="This run was measured">A log does not show {what}. Its replay does.</EmptyState>;
}
