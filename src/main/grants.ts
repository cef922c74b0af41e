import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { FileGrant, FileKind } from '../protocol/desktop.ts';
import type { Settings } from './settings.ts';

const MAX_RECENT_FILES = 10;

/** The files that the user has chosen. The service opens no other at the window's request. */
export class Grants {
  readonly #byToken = new Map<string, FileGrant>();
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
    for (const grant of this.recent()) this.#byToken.set(grant.token, grant);
  }

  all(): FileGrant[] {
    return [...this.#byToken.values()];
  }

  find(token: string): FileGrant | undefined {
    return this.#byToken.get(token);
  }

  /** Choosing the same file again gives the same token. A file opened for reading becomes the most recent. */
  grant(path: string, kind: FileKind, access: FileGrant['access']): FileGrant {
    const known = this.all().find((grant) => grant.path === path && grant.kind === kind && grant.access === access);
    const grant = known ?? { token: randomUUID(), kind, access, name: basename(path), path };
    this.#byToken.set(grant.token, grant);
    if (access === 'read') {
      const others = this.#settings.values.recent.filter((file) => file.path !== path);
      this.#settings.update({ recent: [{ token: grant.token, kind, path }, ...others].slice(0, MAX_RECENT_FILES) });
    }
    return grant;
  }

  recent(): FileGrant[] {
    return this.#settings.values.recent.map((file) => ({ ...file, access: 'read', name: basename(file.path) }));
  }

  clearRecent(): void {
    this.#settings.update({ recent: [] });
  }
}
