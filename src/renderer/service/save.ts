import type { FileGrant, FileKind } from '../../protocol/desktop.ts';
import { toast } from '../ui/toast.ts';
import { call, desktop } from './call.ts';

/** Asks where to save, lets `write` fill the file, and says that it is done. */
export async function saveWith(kind: FileKind, name: string, write: (file: FileGrant) => Promise<void>): Promise<void> {
  const file = await desktop.saveFile(kind, name);
  if (!file) return;
  await write(file);
  toast(`Saved ${file.name}.`, {
    tone: 'good',
    action: { label: 'Show', run: () => desktop.showInFolder(file.token) },
  });
}

/** Saves what the window itself has made. */
export function saveAs(
  kind: FileKind,
  name: string,
  contents: (file: FileGrant) => Contents | Promise<Contents>,
): Promise<void> {
  return saveWith(kind, name, async (file) =>
    call('files.write', { file: file.token, contents: await contents(file) }),
  );
}

type Contents = string | Uint8Array<ArrayBuffer>;
