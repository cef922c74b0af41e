import { messageOf } from '../../core/errors.ts';

type Reason = 'full' | 'damaged' | 'other';

/** The store could not be read or written. What it held before is as it was. */
export class StoreError extends Error {
  override readonly name = 'StoreError';
  readonly reason: Reason;

  constructor(message: string, { reason = 'other', cause }: { reason?: Reason; cause?: unknown } = {}) {
    super(message, { cause });
    this.reason = reason;
  }
}

export const SALVAGE = '"furrow salvage --out FILE" copies all that is sound into a new store.';

const ELSEWHERE = 'or choose another with --store or FURROW_STORE';
const READ_ONLY = `is read-only. Allow writing to it, to any -wal and -shm files beside it, and to its folder, ${ELSEWHERE}.`;
const DAMAGED = `is damaged, or is not a Furrow store. Restore it from a backup, ${ELSEWHERE}. ${SALVAGE}`;
const FULL =
  'cannot grow, because the disk is full. Everything saved so far is kept. Free some space, or delete runs and empty the bin.';
const FAILED = 'could not be read or written. Everything saved so far is kept. Check that its disk is not full.';

/** By the start of SQLite's or the system's error code. The first that matches is used. */
const EXPLANATIONS: readonly (readonly [code: string, text: string, reason?: Reason])[] = [
  ['SQLITE_FULL', FULL, 'full'],
  ['ENOSPC', FULL, 'full'],
  ['SQLITE_IOERR_SHMSIZE', FULL, 'full'],
  // A quota, or a limit on a file's size, shows as this.
  ['SQLITE_IOERR_WRITE', FAILED, 'full'],
  ['SQLITE_IOERR', FAILED],
  ['SQLITE_READONLY', READ_ONLY],
  ['EACCES', READ_ONLY],
  ['EROFS', READ_ONLY],
  ['SQLITE_CANTOPEN', `cannot be opened. Check that it is a file, in a folder that you may write to, ${ELSEWHERE}.`],
  ['SQLITE_CORRUPT', DAMAGED, 'damaged'],
  ['SQLITE_NOTADB', DAMAGED, 'damaged'],
  ['SQLITE_BUSY', 'is locked by another program. Close that program, and try again.'],
];

export function damaged(file: string, cause?: unknown): StoreError {
  return new StoreError(`The store ${file} ${DAMAGED}`, { reason: 'damaged', cause });
}

export function diskFull(file: string): StoreError {
  return new StoreError(`The store ${file} ${FULL}`, { reason: 'full' });
}

/** Puts a failure of SQLite or of the file system into words. Any other error is returned as it is. */
export function explain(file: string, error: unknown): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (typeof code !== 'string' || !(syscall || code.startsWith('SQLITE_'))) return error;
  const [, text = `cannot be used: ${messageOf(error)}`, reason] =
    EXPLANATIONS.find(([start]) => code.startsWith(start)) ?? [];
  return new StoreError(`The store ${file} ${text}`, { reason, cause: error });
}
