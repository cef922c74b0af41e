import { FileClock, FolderOpen, Play, SlidersHorizontal } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { LogInspection } from '../../../protocol/logs.ts';
import { useFileHandler } from '../../hooks/commands.ts';
import { desktop, useSlice, workbench } from '../../hooks/workbench.ts';
import { attempt, Banner, Button, EmptyState, ErrorState, formatValue, Loading, plural } from '../../ui/index.ts';
import { ProgressBar } from '../../widgets/task-status.tsx';
import { MappingDialog } from './mapping-dialog.tsx';
import { Question } from './question.tsx';
import { Streams } from './streams.tsx';
import './logs.css';

async function chooseLog(): Promise<void> {
  const file = await desktop.openFile('log');
  if (file) await workbench.log.open(file);
}

/** The timing of each stream in a bag or a CSV file, and the way from there to a run. */
export function LogPanel(): ReactElement {
  const { file, inspection, imported, asked, busy, percent, error } = useSlice('log');
  const [isMapping, setMapping] = useState(false);
  useFileHandler('log', (opened) => workbench.log.open(opened));
  const open = (
    <Button icon={FolderOpen} variant={file ? 'default' : 'primary'} onClick={() => void attempt(chooseLog)}>
      Open log…
    </Button>
  );
  if (!file) {
    return (
      <EmptyState icon={FileClock} title="No log is open" action={open}>
        Drop a ROS 2 bag (.mcap, .db3 or its folder) or a CSV file on the window. It becomes a run to chart, replay and
        fit, and each stream’s rate, gaps and timeouts are shown here.
      </EmptyState>
    );
  }
  const hasCommands = inspection?.streams.some(({ role, count }) => role === 'command' && count > 0);
  // Only a run of its own has the logged pose and speed to start from.
  const replay = (): Promise<unknown> =>
    imported && workbench.library.run(imported.runId)
      ? attempt(() => workbench.log.replay(imported.runId, { from: 0 }))
      : workbench.log.run();
  const told = new Set(inspection?.warnings.map(({ message }) => message));
  const notes = imported?.warnings.map(({ message }) => message).filter((message) => !told.has(message)) ?? [];
  return (
    <div className="pane">
      <div className="toolbar log-toolbar">
        <strong className="truncate" title={file.path}>
          {file.name}
        </strong>
        <span className="muted truncate grow" role="status">
          {inspection && (busy && percent === null ? 'Preparing the run…' : describe(inspection))}
        </span>
        {inspection && (
          <Button icon={SlidersHorizontal} onClick={() => setMapping(true)}>
            Signals…
          </Button>
        )}
        {hasCommands && (
          <Button variant="primary" icon={Play} disabled={busy} onClick={() => void replay()}>
            Replay commands
          </Button>
        )}
        {open}
      </div>
      {percent !== null && (
        <ProgressBar
          done={percent}
          total={100}
          text={`${inspection ? 'Making the run' : 'Reading'}, ${percent}%`}
          cancel={() => workbench.log.cancel()}
        />
      )}
      {asked && <Question question={asked.question} />}
      {inspection && error && <Banner tone="danger">{error}</Banner>}
      {notes.length > 0 && <Banner tone="warning">{notes.slice(0, 3).join(' ')}</Banner>}
      {isMapping && <MappingDialog onClose={() => setMapping(false)} />}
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
