import { closeSync, constants, existsSync, openSync, realpathSync, rmSync, statSync } from 'node:fs';
import { copyFile, open, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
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

/** On Linux, where a process can open again a file that no longer has a name. */
const OWN_FILES = '/proc/self/fd';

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
    await clearPartials(target);
    partial = `${target}.${process.pid}.partial`;
    await (existsSync(OWN_FILES) ? writeUnnamed(partial, write) : write(partial));
    await flush(partial);
    await rename(partial, target);
  } catch (error) {
    if (partial && existsSync(partial)) await rm(partial);
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new InputError([{ file: path, message: REMEDIES[code] ?? `It cannot be written: ${messageOf(error)}` }]);
  }
}

/** The file has no name while it is being written, so the system clears it away if the process is killed. */
async function writeUnnamed(partial: string, write: (file: string) => Promise<void>): Promise<void> {
  const descriptor = openSync(partial, 'w');
  try {
    rmSync(partial);
    await write(`${OWN_FILES}/${descriptor}`);
    await copyFile(`${OWN_FILES}/${descriptor}`, partial, constants.COPYFILE_FICLONE);
  } finally {
    closeSync(descriptor);
  }
}

/** Otherwise a power cut could leave the new name on an empty file. */
async function flush(file: string): Promise<void> {
  const handle = await open(file, 'r+');
  await handle.datasync().finally(() => handle.close());
}

/** Removes what killed processes left on their way to the same file. */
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
