import { SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunInfo } from '../../../protocol/library.ts';
import { useActiveRunId, useRun } from '../../hooks/runs.ts';
import { EmptyState } from '../../ui/index.ts';
import { RunGate } from '../../widgets/run-gate.tsx';

/** Shows a panel's content for an active run whose controller is a program, or else how to get one. */
export function ProgramGate({
  promise,
  children,
}: {
  promise: string;
  children: (run: RunInfo) => ReactNode;
}): ReactNode {
  const run = useRun(useActiveRunId());
  const none = (
    <EmptyState icon={SquareTerminal} title="This run has no program">
      {promise} To begin one, run <span className="mono">furrow init rows</span> and open its scenario.
    </EmptyState>
  );
  return <RunGate promise={promise}>{() => (run?.summary.program ? children(run) : none)}</RunGate>;
}
