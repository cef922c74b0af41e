import { existsSync, realpathSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { InputError, messageOf } from '../core/errors.ts';
import { readStart } from './text.ts';

const REMEDIES: Readonly<Record<string, string>> = {
  ENOENT: 'Its folder does not exist. Make the folder, or choose another.',
  ENOTDIR: 'Its folder does not exist. Make the folder, or choose another.',
  EISDIR: 'This is a folder. Name a file inside it.',
  EACCES: 'You may not write there. Choose another folder.',
  EROFS: 'That disk is read-only. Choose another folder.',
  ENOSPC: 'The disk is full. Free some space, or choose another disk.',
};

const SQLITE_SIGNATURE = 'SQLite format 3';

/**
 * Has `write` make a file beside `path`, and moves that into place once it is whole. A failure leaves what was there.
 * A device or a pipe, such as /dev/stdout, is written directly.
 */
export async function writeWhole(path: string, write: (file: string) => Promise<void>): Promise<void> {
  let partial: string | undefined;
  try {
    if (existsSync(path) && !statSync(path).isFile()) return await write(path);
    const target = existsSync(path) ? realpathSync(path) : path;
    if (isDatabase(target.replace(/-(wal|shm)$/, ''))) {
      throw new InputError([
        { file: path, message: 'This is a store of runs, or another database. Choose another name.' },
      ]);
    }
    partial = `${target}.${process.pid}.partial`;
    await write(partial);
    await rename(partial, target);
  } catch (error) {
    if (partial && existsSync(partial)) await rm(partial);
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new InputError([{ file: path, message: REMEDIES[code] ?? `It cannot be written: ${messageOf(error)}` }]);
  }
}

function isDatabase(file: string): boolean {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  return readStart(file, SQLITE_SIGNATURE.length).toString('latin1') === SQLITE_SIGNATURE;
}
