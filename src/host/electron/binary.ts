/** Finding, and if need be fetching, the Electron executable for a checkout or an npm install. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFolder, furrowVersion, PACKAGE_ROOT } from '../installation.ts';
import { assembleElectron, canAssembleElectron, FALLBACK_NEEDS } from './fallback.ts';
import { isRoot, requireSandbox, requireSystemPackages, SetupError, WINDOW_NEEDS, type Needs } from './system.ts';

const FALLBACK_FOLDER = join(cacheFolder(), 'electron');
const FETCHED_FOLDER = join(cacheFolder(), `electron-for-${furrowVersion()}`);
const DOWNLOAD_DEADLINE_MS = 600_000;

/** The Electron executable, if there is one already. Nothing is downloaded. */
export function findElectron(): string | undefined {
  const folder = electronPackage();
  const executable = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[
    process.platform as string
  ];
  return [process.env.ELECTRON_OVERRIDE_DIST_PATH, folder && join(folder, 'dist'), FALLBACK_FOLDER]
    .flatMap((dist) => (dist ? [join(dist, executable ?? 'electron')] : []))
    .find((path) => existsSync(path));
}

/** An Electron executable that will start on this machine. Says so whenever it is not the official one. */
export function provideElectron(): string {
  const electron = findElectron() ?? fetchElectron();
  if (dirname(electron) === FALLBACK_FOLDER) {
    console.error(
      `Using Electron ${electronVersion(electron)} assembled from conda-forge and Debian packages, not the official ` +
        `download. Delete ${FALLBACK_FOLDER} to try the official one again.`,
    );
  }
  requireSystemPackages(systemNeeds(electron));
  requireSandbox(electron);
  return electron;
}

export function systemNeeds(electron: string): Needs {
  const graphics = join(dirname(electron), 'libGLESv2.so');
  const fromDebian = existsSync(graphics) && readFileSync(graphics).includes('libXNVCtrl');
  return fromDebian ? { ...WINDOW_NEEDS, ...FALLBACK_NEEDS } : WINDOW_NEEDS;
}

/** The folder that Electron's archive was unpacked into. */
export function electronFolder(electron: string): string {
  return process.platform === 'darwin' ? join(electron, '..', '..', '..', '..') : dirname(electron);
}

export function electronVersion(electron: string): string {
  return readFileSync(join(electronFolder(electron), 'version'), 'utf8').replace(/^v|\s/g, '');
}

/** Chromium refuses to start as root with its sandbox on. Everyone else keeps it. */
export function sandboxFlags(): string[] {
  return isRoot() ? ['--no-sandbox'] : [];
}

/** A checkout's, or the one fetched for an npm install. That of a project around Furrow is its own affair. */
function electronPackage(): string | undefined {
  return [PACKAGE_ROOT, FETCHED_FOLDER].map((root) => join(root, 'node_modules', 'electron')).find(existsSync);
}

/** Why the official download failed, if it did. */
function downloadElectron(): string | undefined {
  const failureOf = (...args: string[]): string | undefined => {
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: DOWNLOAD_DEADLINE_MS });
    return status === 0 ? undefined : stderr.trim().split('\n')[0] || 'it took too long';
  };
  const failure = electronPackage()
    ? undefined
    : failureOf(join(PACKAGE_ROOT, 'bin', 'fetch-electron.js'), FETCHED_FOLDER);
  return failure ?? failureOf(join(electronPackage()!, 'install.js'));
}

function fetchElectron(): string {
  console.error('Downloading Electron...');
  const failure = downloadElectron();
  if (failure !== undefined) {
    console.error(`Electron's official download failed: ${failure}`);
    if (canAssembleElectron()) {
      console.error('Falling back to an older Electron from conda-forge...');
      assembleElectron(FALLBACK_FOLDER);
    }
  }

  const electron = findElectron();
  if (electron) return electron;
  throw new SetupError(
    'There is no Electron to open the window with. Set ELECTRON_MIRROR to a mirror that you can reach, or ' +
      'ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron 41 or newer. On Linux x64, installing micromamba also works.',
  );
}
