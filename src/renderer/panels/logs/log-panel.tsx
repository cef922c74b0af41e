import { FileClock, FolderOpen, Play } from 'lucide-react';
import type { ReactElement } from 'react';
import type { LogInspection } from '../../../protocol/logs.ts';
import { useFileHandler } from '../../hooks/commands.ts';
import { desktop, useSlice, workbench } from '../../hooks/workbench.ts';
import { attempt, Banner, Button, EmptyState, ErrorState, formatValue, Loading, plural } from '../../ui/index.ts';
import { Question } from './question.tsx';
import { Streams } from './streams.tsx';
import './logs.css';

async function chooseLog(): Promise<void> {
  const file = await desktop.openFile('log');
  if (file) await workbench.log.open(file);
}

/** The timing of each stream in a bag or a CSV file, and the way from there to a run. */
export function LogPanel(): ReactElement {
  const { file, inspection, asked, busy, error } = useSlice('log');
  useFileHandler('log', (opened) => workbench.log.open(opened));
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
        <span className="muted truncate grow" role="status">
          {inspection && (busy ? 'Preparing the run…' : describe(inspection))}
        </span>
        {hasCommands && (
          <Button variant="primary" icon={Play} disabled={busy} onClick={() => void workbench.log.run()}>
            Replay commands
          </Button>
        )}
        {open}
      </div>
      {asked && <Question question={asked.question} />}
      {inspection && error && <Banner tone="danger">{error}</Banner>}
      {inspection && <Streams inspection={inspection} />}
      {!inspection && error && (
        <ErrorState title="This log could not be read" error={error} onRetry={() => void workbench.log.open(file)} />
      )}
      {!inspection && busy && <Loading label={`Reading ${file.name}…`} />}
    </div>
  );
}

function describe({ format, files, durationS, streams }: LogInspection): string {
  const parts = files.length > 1 ? ` in ${files.length} files` : '';
  return `${format.toUpperCase()}${parts} · ${formatValue(durationS, 's')} · ${plural(streams.length, 'stream')}`;
}
