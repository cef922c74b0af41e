import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { spendReserve } from './reserve.ts';

/** Long enough for another process to finish the same move. */
const MOVE_TIMEOUT_MS = 250;

/** The store that the window and the command line share. It is kept out of roaming folders, where WAL is unsafe. */
export function defaultStoreFile(): string {
  return process.env.FURROW_STORE || join(storeFolder(), 'runs.db');
}

function storeFolder(): string {
  if (process.platform === 'darwin') return macFolder('Furrow Runs');
  if (process.platform === 'win32')
    return join(process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'furrow');
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'furrow');
}

function macFolder(name: string): string {
  return join(homedir(), 'Library', 'Application Support', name);
}

/**
 * The file to open for `file`. On macOS the default store once lay in `furrow`, which on a disk that ignores case is
 * the settings' folder, `Furrow`. Such a store is moved out, or is used where it is while another process has it open.
 */
export function settleStore(file: string): string {
  const old = join(macFolder('furrow'), 'runs.db');
  if (file !== join(macFolder('Furrow Runs'), 'runs.db') || existsSync(file) || !existsSync(old)) return file;
  try {
    moveStore(old, file);
  } catch {
    // It is whole in one place or the other.
  }
  return existsSync(file) ? file : old;
}

/** Leaving WAL mode fails unless nobody else has the store open, and folds the log in, so that one rename moves all. */
function moveStore(from: string, to: string): void {
  const db = new Database(from, { fileMustExist: true, timeout: MOVE_TIMEOUT_MS });
  try {
    if (db.pragma('journal_mode = DELETE', { simple: true }) !== 'delete') return;
    db.exec('BEGIN EXCLUSIVE');
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
  } finally {
    db.close();
  }
  spendReserve(from);
  for (const name of readdirSync(dirname(from))) {
    if (name.startsWith(basename(from)) && name.endsWith('.backup'))
      renameSync(join(dirname(from), name), join(dirname(to), name));
  }
}
