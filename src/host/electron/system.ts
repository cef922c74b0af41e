/** What Electron needs from a Linux system, and how to get it. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

/** The machine lacks something that the user must supply. The message says what, and how. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}

/** Debian and Ubuntu packages, by a library or a program that shows them to be installed. */
export type Needs = Readonly<Record<string, string>>;

export const WINDOW_NEEDS: Needs = {
  'libgtk-3.so.0': 'libgtk-3-0',
  'libnss3.so': 'libnss3',
  'libasound.so.2': 'libasound2',
  'libgbm.so.1': 'libgbm1',
};

export const VIRTUAL_DISPLAY_NEEDS: Needs = { 'xvfb-run': 'xvfb', xauth: 'xauth' };

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

export function hasProgram(name: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));
}

/** A program's standard output, or undefined if it failed. */
export function outputOf(program: string, args: readonly string[], folder?: string): string | undefined {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const { status, stdout } = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8', maxBuffer: 1e8 });
  return status === 0 ? stdout : undefined;
}

/** Root can fetch the package lists, which a fresh container does not have. */
export function refreshPackageLists(): void {
  if (isRoot()) outputOf('apt-get', ['update', '-q']);
}

/** Installs what is missing when run as root. Otherwise it names the one command that would. */
export function requireSystemPackages(needs: Needs): void {
  if (process.platform !== 'linux') return;
  const libraries = outputOf('/sbin/ldconfig', ['-p']);
  const present = (name: string): boolean =>
    name.includes('.so') ? (libraries?.includes(`${name} `) ?? true) : hasProgram(name);
  const missing = Object.keys(needs).filter((name) => !present(name));
  if (missing.length === 0) return;
  if (!hasProgram('apt-get')) throw new SetupError(`Install the packages that provide ${missing.join(', ')}.`);

  refreshPackageLists();
  const packages = missing.map((name) => currentName(needs[name]));
  const install = ['install', '-y', '--no-install-recommends', ...packages];
  if (isRoot()) {
    console.error(`Installing system packages: ${packages.join(', ')}`);
    if (outputOf('apt-get', install) !== undefined) return;
  }
  const command = `sudo apt-get update && sudo apt-get ${install.join(' ')}`;
  throw new SetupError(`Some system packages are missing. Install them with:\n\n  ${command}\n`);
}

/** Ubuntu 24.04 and Debian 13 renamed many libraries when they moved to 64-bit time. */
function currentName(name: string): string {
  return outputOf('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name;
}

/** Where user namespaces are restricted, as on Ubuntu 24.04, Chromium's sandbox needs its helper to be setuid root. */
export function requireSandbox(electron: string): void {
  const restriction = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
  if (isRoot() || !existsSync(restriction) || readFileSync(restriction, 'utf8').trim() !== '1') return;
  const helper = join(dirname(electron), 'chrome-sandbox');
  const { uid, mode } = statSync(helper);
  if (uid === 0 && mode & 0o4000) return;
  const command = `sudo chown root '${helper}' && sudo chmod 4755 '${helper}'`;
  throw new SetupError(`On this system, Chromium's sandbox has to be set up once:\n\n  ${command}\n`);
}
