/** Files for tests. Each folder is cleared away when its test ends. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { PACKAGE_ROOT } from './installation.ts';

// A worker thread that a test starts loads the source. With this it does not strip and compile it all each time.
process.env.NODE_COMPILE_CACHE ??= join(PACKAGE_ROOT, 'node_modules', '.cache', 'threads');

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'furrow-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes a file, and returns its path. */
export function saved(name: string, contents: string | Uint8Array, folder = temporaryFolder()): string {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}
