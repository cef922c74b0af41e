import { Timer } from 'lucide-react';
import { useMemo, type ReactElement } from 'react';
import { timeoutNotes } from '../../../protocol/log-wording.ts';
import { canTimeOut, type Gap, type StreamReport } from '../../../protocol/logs.ts';
import { domainOf } from '../../charts/points.ts';
import { SeriesChart } from '../../charts/series-chart.tsx';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { Button, EmptyState, formatCount, formatValue, plural, Table, type Column } from '../../ui/index.ts';

interface Props {
  stream: StreamReport;
  timeoutMs: number;
}

export function StreamDetail({ stream, timeoutMs }: Props): ReactElement {
  const busy = useSlice('log', (log) => log.busy);
  if (stream.count < 2) {
    return (
      <EmptyState title={`${stream.name} has ${plural(stream.count, 'message')}`}>
        It takes two to make a gap. {timeoutNotes(stream).join(' ')}
      </EmptyState>
    );
  }
  return (
    <section className="log-detail grow" aria-label={`Gaps of ${stream.name}`}>
      <div className="toolbar log-toolbar">
        <strong className="truncate">{stream.name}</strong>
        <span className="muted truncate grow">{stream.type}</span>
        <Button icon={Timer} disabled={busy} onClick={() => void workbench.log.run(stream.name)}>
          Cruise with this timing
        </Button>
      </div>
      <figure className="log-chart">
        <figcaption className="muted">Longest gap along the log, ms</figcaption>
        <GapChart stream={stream} timeoutMs={timeoutMs} />
      </figure>
      <Histogram stream={stream} timeoutMs={timeoutMs} />
      <Timeouts stream={stream} timeoutMs={timeoutMs} />
    </section>
  );
}

function GapChart({ stream, timeoutMs }: Props): ReactElement {
  const chart = useMemo(() => {
    const end = stream.timeouts.find(({ atS }) => atS === stream.stoppedAtS);
    const points = [...stream.worstGaps, ...(end ? [end] : [])].map(({ atS, gapMs }) => ({ x: atS, y: gapMs }));
    const endS = stream.lastS + (end?.gapMs ?? 0) / 1000;
    points.push({ x: endS, y: points[points.length - 1].y });
    return {
      lines: [{ id: 'gap', points, color: 'var(--series-0)', dash: [], stepped: true, filled: true }],
      xDomain: [stream.firstS, Math.max(endS, stream.firstS + 0.001)] as const,
      yDomain: domainOf([0, stream.maxGapMs, end?.gapMs ?? 0, 1.2 * timeoutMs]),
      references: canTimeOut(stream.role) ? [{ y: timeoutMs, label: 'timeout' }] : [],
    };
  }, [stream, timeoutMs]);
  return <SeriesChart label="Longest gap along the log" xUnit="s" {...chart} />;
}

/** Bars are logarithmic, for the one long gap among thousands is the one that matters. */
function Histogram({ stream: { histogram, count, role }, timeoutMs }: Props): ReactElement {
  const filled = histogram.flatMap((bin, index) => (bin.count > 0 ? [index] : []));
  const bins = histogram
    .map((bin, index) => ({ ...bin, toMs: histogram[index + 1]?.fromMs }))
    .slice(filled[0], filled[filled.length - 1] + 1);
  return (
    <figure className="log-histogram scroll" tabIndex={0}>
      <figcaption className="muted">Gaps by length (log scale)</figcaption>
      <ul>
        {bins.map((bin) => (
          <li key={bin.fromMs}>
            <span className="muted">{bin.toMs === undefined ? `${bin.fromMs}+` : `${bin.fromMs}–${bin.toMs}`} ms</span>
            <span
              className={canTimeOut(role) && bin.fromMs >= timeoutMs ? 'log-bar danger' : 'log-bar'}
              style={{ width: `${(100 * Math.log1p(bin.count)) / Math.log(count)}%` }}
            />
            <span className="numeric">{formatCount(bin.count)}</span>
          </li>
        ))}
      </ul>
    </figure>
  );
}

const GAP_COLUMNS: readonly Column<Gap>[] = [
  { header: 'Silent from', numeric: true, cell: ({ atS }) => `${atS.toFixed(3)} s`, sortBy: ({ atS }) => atS },
  { header: 'For', numeric: true, cell: ({ gapMs }) => formatValue(gapMs, 'ms'), sortBy: ({ gapMs }) => gapMs },
];

function verdictOf({ role, timeoutCount, disabledCount }: StreamReport, timeoutMs: number): string {
  if (role === 'request') return 'Each message is a request of its own, so silence is no timeout.';
  if (role === 'report') return 'This is a report, so silence is no timeout.';
  if (timeoutCount === 0) return disabledCount > 0 ? 'No timeouts.' : `No gap reaches the ${timeoutMs} ms timeout.`;
  const often = timeoutCount === 1 ? 'once' : plural(timeoutCount, 'time');
  return `${role === 'command' ? 'It' : 'As a command, it'} would time out ${often}.`;
}

function Timeouts({ stream, timeoutMs }: Props): ReactElement {
  const { timeouts, timeoutCount } = stream;
  return (
    <div className="log-timeouts scroll" role="group" aria-label="Verdict" tabIndex={0}>
      <p>
        {verdictOf(stream, timeoutMs)}
        {timeoutCount > timeouts.length && ` The first ${formatCount(timeouts.length)} are listed.`}{' '}
        {timeoutNotes(stream).join(' ')}
      </p>
      {timeouts.length > 0 && (
        <Table label="Timeouts" columns={GAP_COLUMNS} rows={timeouts} rowKey={({ atS }) => atS} />
      )}
    </div>
  );
}
