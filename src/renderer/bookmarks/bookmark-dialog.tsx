import { useState, type ReactElement } from 'react';
import { call } from '../service/call.ts';
import { closeDialog } from '../shell/dialog-state.ts';
import { showPanel } from '../state/layout.ts';
import { cursorNow, useActiveRunId } from '../state/view.ts';
import { Dialog, Field, formatCount, Input } from '../ui/index.ts';
import { useBookmarks } from './use-bookmarks.ts';

export function BookmarkDialog(): ReactElement {
  const runId = useActiveRunId()!;
  const [step] = useState(cursorNow);
  const [typed, setTyped] = useState<string>();
  const saved = useBookmarks(runId).data?.find((bookmark) => bookmark.step === step);
  const note = typed ?? saved?.note ?? '';
  const save = async (): Promise<void> => {
    await call('bookmarks.set', { runId, step, note });
    showPanel('bookmarks', 'events');
  };
  return (
    <Dialog title={`Bookmark step ${formatCount(step)}`} onClose={closeDialog} action={{ label: 'Save', run: save }}>
      <Field label="Note" hint="It is saved with the run, and travels in its bundle.">
        <Input value={note} onChange={setTyped} maxLength={10_000} />
      </Field>
    </Dialog>
  );
}
