import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { PACKAGE_ROOT } from '../installation.ts';
import { provideElectron, sandboxFlags } from './binary.ts';
import { hasDisplay, outputOf, requireSandbox, SetupError } from './system.ts';

export interface WindowOptions {
  /** A scenario, or any other file that the window opens. */
  readonly file?: string;
  readonly store?: string;
}

/** Windows has no signal that lets a program save. There `taskkill`, when not forced, asks its windows to close. */
function askToQuit(child: ChildProcess): void {
  if (process.platform === 'win32') outputOf('taskkill', ['/pid', String(child.pid)]);
  else child.kill('SIGTERM');
}

/** Opens the workbench, and resolves to its exit code once the user has quit. */
export async function openWindow({ file, store }: WindowOptions = {}): Promise<number> {
  if (!hasDisplay()) {
    throw new SetupError('There is no display to open the window on. `furrow run SCENARIO` works without one.');
  }
  // In an installed app the command line runs on the app's own executable, told to act as Node.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  const [electron, ...app] = process.versions.electron ? [process.execPath] : [provideElectron(), PACKAGE_ROOT];
  requireSandbox(electron);
  if (store) env.FURROW_STORE = resolve(store);

  const child = spawn(electron, [...sandboxFlags(), ...app, ...(file ? [resolve(file)] : [])], {
    env,
    stdio: 'inherit',
    // On Windows, Ctrl-C would end Electron at once. This keeps it from reaching there.
    detached: process.platform === 'win32',
  });
  // A terminal's Ctrl-C reaches Electron directly as well, and the same signal twice would end it without saving.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.killed || askToQuit(child));
  const [code] = (await once(child, 'exit')) as [number | null];
  return code === 0 ? 0 : 3;
}
