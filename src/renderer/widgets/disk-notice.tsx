import type { ReactElement } from 'react';
import { useWorkbench, workbench } from '../hooks/workbench.ts';
import { Banner, Button } from '../ui/index.ts';

/** Stands above an editor for as long as its file has gone, or has changed under unsaved edits. */
export function DiskNotice({ token }: { token: string | null | undefined }): ReactElement | undefined {
  const file = useWorkbench(({ files }) => files.file(token));
  if (!file || file.onDisk === file.saved) return undefined;
  if (file.onDisk === null) return <Banner tone="warning">{file.name} is no longer on disk.</Banner>;
  return (
    <Banner tone="warning">
      {file.name} changed on disk.{' '}
      <Button variant="link" onClick={() => workbench.files.reload(file.token)}>
        Reload
      </Button>{' '}
      or{' '}
      <Button variant="link" onClick={() => workbench.files.keepEdits(file.token)}>
        Keep mine
      </Button>
    </Banner>
  );
}
