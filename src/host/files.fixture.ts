/** Files for tests. Each folder is cleared away when its test ends. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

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
