import { Bookmark as BookmarkIcon, Pencil, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Bookmark } from '../../../protocol/library.ts';
import { useBookmarks, useCursor, useRun, useStepHz } from '../../hooks/runs.ts';
import { call, workbench } from '../../hooks/workbench.ts';
import {
  attempt,
  EmptyState,
  ErrorState,
  formatCount,
  formatTime,
  IconButton,
  Loading,
  moveAmongRows,
  toast,
} from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';
import { RunGate } from '../../widgets/run-gate.tsx';
import './bookmarks.css';

export function BookmarksPanel(): ReactElement {
  return (
    <RunGate promise="Steps that you bookmark are listed here.">
      {(runId) => (
        <div className="pane scroll">
          <RunNotes runId={runId} />
          <Bookmarks runId={runId} />
        </div>
      )}
    </RunGate>
  );
}

function RunNotes({ runId }: { runId: string }): ReactElement | null {
  const notes = useRun(runId)?.notes;
  return notes ? <p className="run-notes whole-note selectable">{notes}</p> : null;
}

function Bookmarks({ runId }: { runId: string }): ReactElement {
  const { data, error, retry } = useBookmarks(runId);
  const [cursor, stepHz] = [useCursor(), useStepHz()];
  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (!data) return <Loading />;
  if (data.length === 0) {
    const add = (
      <CommandButton command="go.bookmark" variant="default">
        Bookmark this step
      </CommandButton>
    );
    return (
      <EmptyState icon={BookmarkIcon} title="No bookmarks" action={add}>
        Mark a step with a note, to come back to it or to show a colleague.
      </EmptyState>
    );
  }

  const edit = (step: number): void => {
    workbench.view.jumpTo(step);
    workbench.layout.openDialog('go.bookmark');
  };
  const remove = async (bookmark: Bookmark): Promise<void> => {
    await call('bookmarks.remove', { runId, step: bookmark.step });
    toast('The bookmark was removed.', {
      action: { label: 'Undo', run: () => call('bookmarks.set', { runId, ...bookmark }) },
    });
  };
  return (
    <ul aria-label="Bookmarks" onKeyDown={moveAmongRows}>
      {data.map(({ step, note }) => (
        <li key={step} className="list-row bookmark-row" aria-current={step === cursor}>
          <button type="button" className="list-row-main" onClick={() => workbench.view.jumpTo(step)}>
            <span className="muted numeric">{formatTime(step, stepHz)}</span>
            <span className="whole-note">{note || `Step ${formatCount(step)}`}</span>
          </button>
          <IconButton label="Edit the note" icon={Pencil} onClick={() => edit(step)} />
          <IconButton label="Remove" icon={Trash2} onClick={() => void attempt(() => remove({ step, note }))} />
        </li>
      ))}
    </ul>
  );
}
