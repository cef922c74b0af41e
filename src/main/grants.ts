import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { FILE_KINDS, type FileGrant, type FileKind } from '../protocol/desktop.ts';
import type { Settings } from './settings.ts';

const MAX_RECENT_FILES = 10;

/** The kind of a file that came with no dialog to say so. */
export function kindOfFile(path: string): FileKind {
  // The only folder that Furrow reads is a ROS 2 bag.
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return 'log';
  if (/^(polaris|tractor).*\.jsonc?$/i.test(basename(path))) return 'vehicle';
  const extension = extname(path).slice(1).toLowerCase();
  const openable = ['scenario', 'bundle', 'log', 'terrain', 'trace'] as const;
  return openable.find((kind) => FILE_KINDS[kind].extensions.some((known) => known === extension)) ?? 'scenario';
}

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
