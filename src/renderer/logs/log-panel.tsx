import { FileClock, FolderOpen, Play } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Inspection, LogQuestion, StreamReport } from '../../protocol/logs.ts';
import { useFileHandler } from '../commands/files.ts';
import { desktop } from '../service/call.ts';
import {
  attempt,
  Badge,
  Banner,
  Button,
  EmptyState,
  ErrorState,
  formatCount,
  formatValue,
  Loading,
  plural,
  Table,
  type Column,
} from '../ui/index.ts';
import { answer, openLog, runLog, useLog } from './log-state.ts';
import { StreamDetail } from './stream-detail.tsx';
import './logs.css';

async function chooseLog(): Promise<void> {
  const file = await desktop.openFile('log');
  if (file) await openLog(file);
}

/** The timing of each stream in a bag or a CSV file, and the way from there to a run. */
export function LogPanel(): ReactElement {
  const { file, inspection, asked, busy, error } = useLog();
  useFileHandler('log', openLog);
  const open = (
    <Button icon={FolderOpen} variant={file ? 'default' : 'primary'} onClick={() => void attempt(chooseLog)}>
      Open log…
    </Button>
  );
  if (!file) {
    return (
      <EmptyState icon={FileClock} title="No log is open" action={open}>
        Drop a ROS 2 bag (.mcap, .db3 or its folder) or a CSV file on the window to see each stream’s rate, its gaps and
        where it would have timed out.
      </EmptyState>
    );
  }
  const hasCommands = inspection?.streams.some(({ role, count }) => role === 'command' && count > 0);
  return (
    <div className="pane">
      <div className="toolbar log-toolbar">
        <strong className="truncate" title={file.path}>
          {file.name}
        </strong>
        <span className="muted grow">{inspection && describe(inspection)}</span>
        {hasCommands && (
          <Button variant="primary" icon={Play} disabled={busy} onClick={() => void runLog()}>
            Replay commands
          </Button>
        )}
        {open}
      </div>
      {asked && <Question question={asked.question} />}
      {inspection && error && <Banner tone="danger">{error}</Banner>}
      {inspection && <Streams inspection={inspection} />}
      {!inspection && error && (
        <ErrorState title="This log could not be read" error={error} onRetry={() => void openLog(file)} />
      )}
      {!inspection && busy && <Loading label={`Reading ${file.name}…`} />}
    </div>
  );
}

function describe({ format, files, durationS, streams }: Inspection): string {
  const parts = files.length > 1 ? ` in ${files.length} files` : '';
  return `${format.toUpperCase()}${parts} · ${formatValue(durationS, 's')} · ${plural(streams.length, 'stream')}`;
}

const CHOICE_LABELS: Readonly<Partial<Record<LogQuestion['option'], Record<string, string>>>> = {
  timeUnit: { s: 'Seconds', ms: 'Milliseconds', us: 'Microseconds', ns: 'Nanoseconds' },
  decimal: { point: 'Point (1.5)', comma: 'Comma (1,5)' },
  dateOrder: { dmy: 'Day first', mdy: 'Month first' },
  steeringUnit: { deg: 'Degrees', rad: 'Radians' },
  pedalUnit: { percent: 'Percent (0 to 100)', fraction: 'Fraction (0 to 1)' },
};

function Question({ question: { option, text, choices } }: { question: LogQuestion }): ReactElement {
  return (
    <Banner tone="accent">
      {text}
      <div className="row log-choices" role="group" aria-label="Answers">
        {choices.map((choice, index) => (
          <Button key={choice} autoFocus={index === 0} onClick={() => void answer(choice)}>
            {CHOICE_LABELS[option]?.[choice] ?? (/^\d+$/.test(choice) ? `Column ${choice}` : choice)}
          </Button>
        ))}
      </div>
    </Banner>
  );
}

const COLUMNS: readonly Column<StreamReport>[] = [
  { header: 'Stream', cell: ({ name }) => <span className="mono">{name}</span>, sortBy: ({ name }) => name },
  { header: 'Messages', numeric: true, cell: ({ count }) => formatCount(count), sortBy: ({ count }) => count },
  {
    header: 'Rate',
    numeric: true,
    cell: ({ count, rateHz }) => formatValue(count > 1 ? rateHz : null, 'Hz'),
    sortBy: ({ rateHz }) => rateHz,
  },
  {
    header: 'Longest gap',
    numeric: true,
    cell: ({ count, maxGapMs }) => formatValue(count > 1 ? maxGapMs : null, 'ms'),
    sortBy: ({ maxGapMs }) => maxGapMs,
  },
  { header: 'Timeouts', numeric: true, cell: timeoutCell, sortBy: ({ timeoutCount }) => timeoutCount },
];

function timeoutCell({ role, count, timeoutCount }: StreamReport): ReactElement | string {
  if (role === 'request' || count < 2) return '–';
  return timeoutCount === 0 ? (
    '0'
  ) : (
    <Badge tone={role === 'command' ? 'danger' : 'neutral'}>{formatCount(timeoutCount)}</Badge>
  );
}

function Streams({ inspection: { streams, warnings, timeoutMs } }: { inspection: Inspection }): ReactElement {
  const chosen = useLog(({ stream }) => stream);
  const stream = streams.find(({ name }) => name === chosen);
  return (
    <>
      <div className="log-warnings scroll">
        {warnings.map(({ line, message }, index) => (
          <Banner key={index} tone="warning">
            {line === undefined ? message : `Line ${line}: ${message}`}
          </Banner>
        ))}
      </div>
      <div className="log-streams scroll">
        <Table
          label="Streams"
          columns={COLUMNS}
          rows={streams}
          rowKey={({ name }) => name}
          isSelected={(row) => row === stream}
          onOpen={({ name }) => useLog.setState({ stream: name })}
        />
      </div>
      {stream && <StreamDetail stream={stream} timeoutMs={timeoutMs} />}
    </>
  );
}
