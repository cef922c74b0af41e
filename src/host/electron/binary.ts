import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { cacheFolder } from '../installation.ts';

/** Where an Electron assembled from packages is kept, when its own download cannot be reached. */
export const FALLBACK_FOLDER = join(cacheFolder(), 'electron');

/** The folder of the `electron` npm package, which downloads its binary on demand. */
export function electronPackage(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return undefined;
  }
}

/** The Electron executable, if there is one already. Nothing is downloaded. */
export function findElectron(): string | undefined {
  const folder = electronPackage();
  const record = folder && join(folder, 'path.txt');
  const executable = record && existsSync(record) ? readFileSync(record, 'utf8') : 'electron';
  return [process.env.ELECTRON_OVERRIDE_DIST_PATH, folder && join(folder, 'dist'), FALLBACK_FOLDER]
    .flatMap((dist) => (dist ? [join(dist, executable)] : []))
    .find((path) => existsSync(path));
}

/** Chromium refuses to start as root with its sandbox on. Everyone else keeps it. */
export function sandboxFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
