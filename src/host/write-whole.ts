import { existsSync, realpathSync, statSync } from 'node:fs';
import { open, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../core/errors.ts';
import { withScratchFiles } from './leftovers.ts';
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
  try {
    if (existsSync(path) && !statSync(path).isFile()) return await write(path);
    const target = existsSync(path) ? realpathSync(path) : path;
    if (isDatabase(target.replace(/-(wal|shm)$/, ''))) {
      throw new InputError([
        { file: path, message: 'This is a store of runs, or another database. Choose another name.' },
      ]);
    }
    await clearPartials(target);
    const partial = `${target}.${process.pid}.partial`;
    await withScratchFiles([partial], async () => {
      await write(partial);
      await flush(partial);
      await rename(partial, target);
    });
  } catch (error) {
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new InputError([{ file: path, message: REMEDIES[code] ?? `It cannot be written: ${messageOf(error)}` }]);
  }
}

/** Otherwise a power cut could leave the new name on an empty file. */
async function flush(file: string): Promise<void> {
  const handle = await open(file, 'r+');
  await handle.datasync().finally(() => handle.close());
}

/** Removes what was left on the way to the same file by a power cut, or by a kill on Windows. */
async function clearPartials(target: string): Promise<void> {
  for (const name of await readdir(dirname(target)).catch(() => [])) {
    const [, stem, pid] = /^(.*)\.(\d+)\.partial$/.exec(name) ?? [];
    if (stem === basename(target) && !isAlive(Number(pid))) await rm(join(dirname(target), name), { force: true });
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

function isDatabase(file: string): boolean {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  return readStart(file, SQLITE_SIGNATURE.length).toString('latin1') === SQLITE_SIGNATURE;
}
