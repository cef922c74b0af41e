/**
 * Tells a run that is being written from one whose process has died.
 *
 * The writer locks an empty file beside the store. The system drops the lock the moment the process ends, however it
 * ends, so unlike a process id it cannot go stale or be reused. SQLite does the locking, the same on every platform.
 */
import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import Database from 'better-sqlite3';
import { explain } from './store-error.ts';

/** Long enough to outlast another process's look at the lock. */
const CLAIM_TIMEOUT_MS = 2000;

export interface Claim {
  release(): void;
}

export function claimRun(storeFile: string, runId: string): Claim {
  try {
    const lock = new Database(lockFile(storeFile, runId), { timeout: CLAIM_TIMEOUT_MS });
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return {
      release(): void {
        lock.close();
        dropClaim(storeFile, runId);
      },
    };
  } catch (error) {
    throw explain(storeFile, error);
  }
}

export function isClaimed(storeFile: string, runId: string): boolean {
  const file = lockFile(storeFile, runId);
  if (!existsSync(file)) return false;
  let lock: Database.Database | undefined;
  try {
    lock = new Database(file, { readonly: true, timeout: 0 });
    lock.pragma('user_version');
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'SQLITE_BUSY';
  } finally {
    lock?.close();
  }
}

/** Removes the file that a dead writer left. */
export function dropClaim(storeFile: string, runId: string): void {
  rmSync(lockFile(storeFile, runId), { force: true });
}

/** The ids of the runs whose writers died and left their files. */
export function deadClaims(storeFile: string): string[] {
  const file = realpathSync(storeFile);
  return readdirSync(dirname(file)).flatMap((name) => {
    const [, store, id] = /^(.*)-([\da-f]{12})\.lock$/.exec(name) ?? [];
    return store === basename(file) && !isClaimed(file, id) ? [id] : [];
  });
}

function lockFile(storeFile: string, runId: string): string {
  return `${realpathSync(storeFile)}-${runId}.lock`;
}
