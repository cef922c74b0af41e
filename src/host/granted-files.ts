import { statSync } from 'node:fs';
import { InputError } from '../core/errors.ts';
import { EDITABLE_KINDS, type FileGrant } from '../protocol/desktop.ts';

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

  /** The file behind a token that has not lapsed, if it was opened. */
  opened(token: string | undefined): FileGrant | undefined {
    const grant = this.#grants.get(token ?? '');
    return grant?.access === 'read' ? grant : undefined;
  }

  /** An opened file of a kind that the window edits. */
  toEdit(token: string): FileGrant {
    const grant = this.toRead(token);
    if (EDITABLE_KINDS.includes(grant.kind)) return grant;
    throw new InputError(`Furrow does not edit files such as ${grant.name}.`);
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
