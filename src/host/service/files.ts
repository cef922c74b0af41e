import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { InputError } from '../../core/errors.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { writeWhole } from '../write-whole.ts';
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

  /** Whether the user has opened the file at this path. */
  mayRead(path: string): boolean {
    return [...this.#grants.values()].some((grant) => grant.access === 'read' && grant.path === path);
  }

  #find(token: string, access: FileGrant['access']): FileGrant {
    const grant = this.#grants.get(token);
    if (grant?.access === access) return grant;
    throw new InputError(`Furrow has no leave to ${access} that file. Choose it again from the File menu.`);
  }
}

/** Differs whenever the file has changed. Empty if it is not there. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return '';
  }
}

export function fileFeature({ files, notify }: ServiceContext): Feature {
  let stamps = new Map<FileGrant, string>();

  const timer = setInterval(() => {
    for (const [grant, before] of stamps) {
      const now = stampOf(grant.path);
      stamps.set(grant, now);
      if (now !== before) notify('file-changed', { file: grant.token, name: grant.name, exists: now !== '' });
    }
  }, WATCH_INTERVAL_MS);

  return {
    handlers: {
      'files.write': ({ file, contents }) => writeWhole(files.toWrite(file).path, (path) => writeFile(path, contents)),
      'files.watch'({ files: tokens }) {
        const grants = tokens.map((token) => files.toRead(token));
        stamps = new Map(grants.map((grant) => [grant, stamps.get(grant) ?? stampOf(grant.path)]));
      },
    },
    close: () => clearInterval(timer),
  };
}
