import { useState, type ReactElement } from 'react';
import { closeDialog } from '../../hooks/commands.ts';
import { useActiveRunId, useBookmarks } from '../../hooks/runs.ts';
import { call, workbench } from '../../hooks/workbench.ts';
import { Dialog, Field, formatCount, TextArea } from '../../ui/index.ts';

export function BookmarkDialog(): ReactElement {
  const runId = useActiveRunId()!;
  const [step] = useState(workbench.view.cursor);
  const [typed, setTyped] = useState<string>();
  const saved = useBookmarks(runId).data?.find((bookmark) => bookmark.step === step);
  const note = typed ?? saved?.note ?? '';
  const save = async (): Promise<void> => {
    await call('bookmarks.set', { runId, step, note });
    workbench.layout.showPanel('bookmarks');
  };
  return (
    <Dialog title={`Bookmark step ${formatCount(step)}`} onClose={closeDialog} action={{ label: 'Save', run: save }}>
      <Field
        label="Note"
        hint="Shift+Enter begins a new line. The note is saved with the run, and travels in its bundle."
      >
        <TextArea enterSubmits value={note} onChange={setTyped} maxLength={10_000} />
      </Field>
    </Dialog>
  );
}
