import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import type { Feature, ServiceContext } from './feature.ts';

/** Polling survives editors that save by renaming, and works on network drives. */
const WATCH_INTERVAL_MS = 500;

/** Turns the window's tokens into paths. Only the main process, on a user's choice, adds to it. */
export class GrantedFiles {
  readonly #grants = new Map<string, FileGrant>();

  add(grant: FileGrant): void {
    this.#grants.set(grant.token, grant);
  }

  /** The file behind a token from an open dialog, a drop, the recent files or the command line. */
  toRead(token: string): FileGrant {
    return this.#find(token, 'read');
  }

  /** The file behind a token from a save dialog. */
  toWrite(token: string): FileGrant {
    return this.#find(token, 'write');
  }

  #find(token: string, access: FileGrant['access']): FileGrant {
    const grant = this.#grants.get(token);
    if (grant?.access === access) return grant;
    throw new InputError(`Furrow has no leave to ${access} that file. Choose it again from the File menu.`);
  }
}

export function fileFeature({ files, notify }: ServiceContext): Feature {
  let unwatchers: (() => void)[] = [];

  function watch({ token, name, path }: FileGrant): () => void {
    const changed = (now: Stats, before: Stats): void => {
      const same = now.mtimeMs === before.mtimeMs && now.size === before.size && now.ino === before.ino;
      if (!same) notify('file-changed', { file: token, name, exists: now.isFile() });
    };
    watchFile(path, { interval: WATCH_INTERVAL_MS, persistent: false }, changed);
    return () => unwatchFile(path, changed);
  }

  function watchOnly(grants: readonly FileGrant[]): void {
    const previous = unwatchers;
    unwatchers = grants.map(watch);
    for (const unwatch of previous) unwatch();
  }

  return {
    handlers: { 'files.watch': ({ files: tokens }) => watchOnly(tokens.map((token) => files.toRead(token))) },
    close: () => watchOnly([]),
  };
}
