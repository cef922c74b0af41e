import { Split } from 'lucide-react';
import type { ReactElement } from 'react';
import { policyTable, type PolicyOutcome } from '../../../core/analysis/policies.ts';
import type { RunInfo } from '../../../protocol/library.ts';
import { useActiveRunId, useRun, useTask } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { runLabel } from '../../model/library.ts';
import { Badge, Banner, Button, EmptyState, Table, type Column } from '../../ui/index.ts';
import { TaskStatus } from '../../widgets/task-status.tsx';

export function WhatIfView(): ReactElement {
  const active = useRun(useActiveRunId());
  const { runId, outcomes } = useSlice('compare', ({ trial }) => trial);
  const original = useRun(runId);
  const { progress } = useTask('what-if');
  return (
    <div className="pane">
      <div className="toolbar compare-toolbar">
        <Button
          variant="primary"
          icon={Split}
          disabled={!active || progress !== null}
          onClick={() => void workbench.compare.tryPolicies(active!.id)}
        >
          Replay under all four policies
        </Button>
        <span className="muted truncate">{active ? runLabel(active) : 'Open a run first.'}</span>
      </div>
      <TaskStatus task="what-if" />
      {original && outcomes.length > 0 ? (
        <Outcomes original={original} outcomes={outcomes} />
      ) : (
        <EmptyState icon={Split} title="What if the commands had been delivered another way?">
          The open run&apos;s commands are replayed, with the same arrivals, under timed, per-frame, buffered and
          lockstep delivery. Each replay is saved as a run.
        </EmptyState>
      )}
    </div>
  );
}

function Outcomes({ original, outcomes }: { original: RunInfo; outcomes: readonly PolicyOutcome[] }): ReactElement {
  const saved = useSlice('library', ({ byId }) => byId);
  const replays = outcomes.flatMap(({ summary }) => (summary?.id && saved.has(summary.id) ? [summary.id] : []));
  const [, ...rows] = policyTable(outcomes);
  const openButton = ({ delivery: policy, summary }: PolicyOutcome): ReactElement => (
    <span className="row policy-links">
      {policy === original.summary.delivery && <Badge>As recorded</Badge>}
      {summary?.id && saved.has(summary.id) && (
        <Button
          variant="link"
          aria-label={`Open ${policy}`}
          onClick={() => workbench.view.openRun(summary.id!, summary.timing.worstStep)}
        >
          Open
        </Button>
      )}
    </span>
  );
  // The last row is empty, and holds the links.
  const columns: Column<readonly string[]>[] = [
    { header: 'Delivery', cell: ([heading]) => heading },
    ...outcomes.map((outcome, index) => ({
      header: outcome.delivery,
      numeric: true,
      cell: (row: readonly string[]) => (row.length > 0 ? row[index + 1] : openButton(outcome)),
    })),
  ];
  return (
    <div className="grow scroll selectable">
      <div className="row padded">
        <h3 className="truncate grow">The arrivals of {runLabel(original)}</h3>
        <Button disabled={replays.length === 0} onClick={() => workbench.compare.against(original.id, replays)}>
          Compare with the original
        </Button>
      </div>
      <Table label="Policies" columns={columns} rows={[...rows, []]} rowKey={([heading]) => heading ?? ''} />
      {outcomes.map(
        ({ delivery: policy, error }) =>
          error && (
            <Banner key={policy} tone="warning">
              {policy}: {error}
            </Banner>
          ),
      )}
    </div>
  );
}
