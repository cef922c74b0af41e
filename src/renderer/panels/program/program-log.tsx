import { useRef, type ReactElement } from 'react';
import type { LogLine } from '../../../protocol/program.ts';
import { useCursor, useRun, useRunVersion, useStepHz } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call, workbench } from '../../hooks/workbench.ts';
import { EmptyState, ErrorState, formatTime, Loading } from '../../ui/index.ts';
import { VirtualList } from '../../ui/virtual-list.tsx';

/** What the program printed, each line at its step. Those after the cursor are dimmed. */
export function ProgramLog({ runId }: { runId: string }): ReactElement {
  const read = useRef<readonly LogLine[]>([]);
  const readOn = async (): Promise<readonly LogLine[]> => {
    for (let more; (more = await call('program.log', { runId, skip: read.current.length })).length > 0;) {
      read.current = read.current.concat(more);
    }
    return read.current;
  };
  const { data: lines, error, retry } = useLoad(runId, readOn, { version: useRunVersion(runId), intervalMs: 250 });
  const failure = useRun(runId)?.summary.error;
  const [cursor, stepHz] = [useCursor(), useStepHz()];
  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (!lines) return <Loading />;
  if (lines.length === 0 && !failure) {
    return <EmptyState title="It has printed nothing">What it prints appears here, at its step.</EmptyState>;
  }

  const latest = lines.findLastIndex(({ step }) => step <= cursor);
  const row = (index: number): ReactElement => {
    const { step, text } = lines[index];
    return (
      <button
        type="button"
        className="list-row"
        aria-current={index === latest}
        title={text}
        onClick={() => workbench.view.jumpTo(step)}
      >
        <span className="muted numeric">{formatTime(step, stepHz)}</span>
        <span className={`truncate mono program-line ${step > cursor ? 'muted' : ''}`}>{text}</span>
      </button>
    );
  };
  return (
    <div className="pane">
      {failure && <p className="padded danger selectable">{failure.split('\n')[0]}</p>}
      <VirtualList label="Printed lines" count={lines.length} row={row} reveal={latest} />
    </div>
  );
}
