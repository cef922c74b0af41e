import { ChartLine } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeCost } from '../../../core/control/program/cost.ts';
import { USER_PREFIX } from '../../../core/control/program/protocol.ts';
import { plural } from '../../../core/wording.ts';
import type { RunInfo } from '../../../protocol/library.ts';
import { useCursor, useRunVersion } from '../../hooks/runs.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { chartOf } from '../../model/chart-edits.ts';
import { Banner, Button, ErrorState, Loading, Tabs, useKept } from '../../ui/index.ts';
import { ProgramGate } from './program-gate.tsx';
import { ProgramLog } from './program-log.tsx';
import './program.css';

const TABS = [
  { value: 'log', label: 'Printed' },
  { value: 'exchange', label: 'Messages' },
  { value: 'about', label: 'About' },
] as const;
const KEPT: { tab: (typeof TABS)[number]['value'] } = { tab: 'log' };

/** The chart picker has any others. */
const MAX_CHARTED = 8;

export function ProgramPanel(): ReactElement {
  return (
    <ProgramGate promise="What a controller of your own prints, is told and answers is shown here.">
      {(run) => <Program key={run.id} run={run} />}
    </ProgramGate>
  );
}

function Program({ run }: { run: RunInfo }): ReactElement {
  const [{ tab }, keep] = useKept(KEPT);
  const signals = useSlice('signals', ({ byRun }) => byRun.get(run.id));
  const own = signals?.filter(({ key }) => key.startsWith(USER_PREFIX)) ?? [];
  const chart = (
    <Button
      variant="link"
      icon={ChartLine}
      onClick={() => own.slice(0, MAX_CHARTED).forEach(({ key }) => workbench.charts.add(chartOf(key)))}
    >
      Chart its signals
    </Button>
  );
  return (
    <Tabs
      label="Program"
      tabs={TABS}
      value={tab}
      onChange={(chosen) => keep({ tab: chosen })}
      actions={own.length > 0 && chart}
    >
      {tab === 'log' && <ProgramLog runId={run.id} />}
      {tab === 'exchange' && <Exchange runId={run.id} />}
      {tab === 'about' && <About run={run} />}
    </Tabs>
  );
}

function Exchange({ runId }: { runId: string }): ReactElement {
  const { data, error, retry } = useQuery('program.exchange', { runId, step: useCursor() }, { intervalMs: 100 });
  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (data === undefined) return <Loading />;
  if (data === null) return <p className="padded muted">It is started at the first step.</p>;
  return (
    <div className="pane scroll padded program-exchange" tabIndex={0} role="group" aria-label="Its latest cycle">
      <strong>It answered</strong>
      <pre className="mono selectable">{laidOut(data.answered)}</pre>
      <strong>It was told</strong>
      <pre className="mono selectable">{laidOut(data.told)}</pre>
    </div>
  );
}

/** JSON with a line for each key, and one for each message. */
function laidOut(line: unknown): string {
  const { messages, ...rest } = (line ?? {}) as { messages?: readonly { topic: string; msg?: unknown }[] | null };
  const short = (value: unknown): string =>
    JSON.stringify(value, (key, item: unknown) =>
      key.endsWith('covariance') ? undefined : typeof item === 'number' ? Number(item.toPrecision(6)) : item,
    );
  const lines = [
    ...Object.entries(rest).map(([key, value]) => `${key}: ${short(value)}`),
    ...(messages ?? []).map(({ topic, msg = {} }) => `${topic} ${short(msg)}`),
  ];
  return lines.join('\n') || 'nothing';
}

function About({ run }: { run: RunInfo }): ReactElement {
  const { data } = useQuery('program.cost', { runId: run.id }, { version: useRunVersion(run.id), intervalMs: 1000 });
  const { cycles, digest, commit, notes } = run.summary.program!;
  return (
    <div className="pane scroll" tabIndex={0} role="group" aria-label="About the program">
      {notes.map((note) => (
        <Banner key={note} tone="warning">
          {note}
        </Banner>
      ))}
      <div className="stack padded selectable">
        <p>
          {plural(cycles, 'cycle')} of code <span className="mono">{digest}</span>
          {commit && (
            <>
              , at commit <span className="mono">{commit.slice(0, 10)}</span>
              {commit.endsWith('+') && ', with uncommitted changes'}
            </>
          )}
          .
        </p>
        {data?.cost && <p>{describeCost(data.cost, data.workMs)}</p>}
      </div>
    </div>
  );
}
