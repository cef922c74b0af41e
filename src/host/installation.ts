import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** The folder that holds package.json. This module is two folders below it, both as source and as built. */
export const PACKAGE_ROOT = dirname(dirname(import.meta.dirname));

/** A file or folder shipped under `resources`. */
export function resourcePath(...segments: string[]): string {
  return join(PACKAGE_ROOT, 'resources', ...segments);
}

export function furrowVersion(): string {
  return (JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')) as { version: string }).version;
}

/** Where downloads that can be fetched again are kept. */
export function cacheFolder(): string {
  const base = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache');
  return join(base, 'furrow');
}
