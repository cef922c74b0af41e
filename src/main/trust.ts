/** Asks whether a folder's programs may run. The page is not trusted to ask, so the dialog is the system's. */
import { dialog, type BrowserWindow } from 'electron';
import type { Settings } from './settings.ts';

const MAX_SHOWN_CHARACTERS = 1000;

export async function askTrust(
  { window, settings }: { window: BrowserWindow; settings: Settings },
  folder: string,
  command: readonly string[],
): Promise<boolean> {
  const line = command.map((word) => (/^[\w./:=@+&-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
  const hidden = line.length - MAX_SHOWN_CHARACTERS;
  const shown = hidden > 0 ? `${line.slice(0, MAX_SHOWN_CHARACTERS)}… and ${hidden} more characters` : line;
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: 'Run the program that this scenario names?',
    detail: `${shown}\n\nin ${folder}\n\nIt can do all that you can. Furrow will not ask again for any scenario in this folder.`,
    buttons: ['Trust the folder and run', 'Cancel'],
    defaultId: 1,
    cancelId: 1,
  });
  if (response === 0) settings.update({ trustedFolders: [...settings.values.trustedFolders, folder] });
  return response === 0;
}
