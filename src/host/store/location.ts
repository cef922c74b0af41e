import { homedir } from 'node:os';
import { join } from 'node:path';

/** The store that the window and the command line share. It is kept out of roaming folders, where WAL is unsafe. */
export function defaultStoreFile(): string {
  return process.env.FURROW_STORE || join(dataFolder(), 'furrow', 'runs.db');
}

function dataFolder(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share');
}
