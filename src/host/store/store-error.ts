import { messageOf } from '../../core/errors.ts';

/** The store could not be read or written. What it held before is as it was. */
export class StoreError extends Error {
  override readonly name = 'StoreError';
}

const ELSEWHERE = 'or choose another with --store or FURROW_STORE';
const READ_ONLY = `is read-only. Allow writing to it, to any -wal and -shm files beside it, and to its folder, ${ELSEWHERE}.`;
const DAMAGED = `is damaged, or is not a Furrow store. It was left as it is. Restore it from a backup, ${ELSEWHERE}.`;
const FULL = 'cannot grow, because the disk is full. Everything saved so far is kept. Free some space, or delete runs.';

/** By the start of SQLite's or the system's error code. The first that matches is used. */
const EXPLANATIONS: readonly (readonly [code: string, text: string])[] = [
  ['SQLITE_FULL', FULL],
  ['ENOSPC', FULL],
  ['SQLITE_IOERR_SHMSIZE', FULL],
  ['SQLITE_IOERR', 'could not be read or written. Everything saved so far is kept. Check that its disk is not full.'],
  ['SQLITE_READONLY', READ_ONLY],
  ['EACCES', READ_ONLY],
  ['EROFS', READ_ONLY],
  ['SQLITE_CANTOPEN', `cannot be opened. Check that it is a file, in a folder that you may write to, ${ELSEWHERE}.`],
  ['SQLITE_CORRUPT', DAMAGED],
  ['SQLITE_NOTADB', DAMAGED],
  ['SQLITE_BUSY', 'is locked by another program. Close that program, and try again.'],
];

export function damaged(file: string, cause?: unknown): StoreError {
  return new StoreError(`The store ${file} ${DAMAGED}`, { cause });
}

/** Puts a failure of SQLite or of the file system into words. Any other error is returned as it is. */
export function explain(file: string, error: unknown): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (typeof code !== 'string' || !(syscall || code.startsWith('SQLITE_'))) return error;
  const text = EXPLANATIONS.find(([start]) => code.startsWith(start))?.[1] ?? `cannot be used: ${messageOf(error)}`;
  return new StoreError(`The store ${file} ${text}`, { cause: error });
}
