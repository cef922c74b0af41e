/** What the npm scripts share: running the installed tools, building, and ending with a readable error. */
import type { SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, join } from 'node:path';
import spawn from 'cross-spawn';
import { provideElectron } from '../src/host/electron/binary.ts';
import {
  hasDisplay,
  hasProgram,
  requireSystemPackages,
  SetupError,
  VIRTUAL_DISPLAY_NEEDS,
} from '../src/host/electron/system.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';

export type Command = readonly [program: string, ...args: string[]];

// Tools start with `#!/usr/bin/env node`, and must find this Node ahead of the system's.
const PATH = [dirname(process.execPath), join(PACKAGE_ROOT, 'node_modules', '.bin'), process.env.PATH].join(delimiter);

/** Two packages bring a `tsc`. The native one checks several times faster, and ESLint needs the other. */
export const tsc = (kind: 'typescript' | 'typescript-native', ...args: string[]): Command => [
  process.execPath,
  join(PACKAGE_ROOT, 'node_modules', kind, 'bin', 'tsc'),
  ...args,
];

/** Runs a command in the project's folder, and tells whether it succeeded. */
export async function succeeds([program, ...args]: Command, options: SpawnOptions = {}): Promise<boolean> {
  // On Windows, npm installs tools as batch files. This spawn finds them, and quotes a path that holds spaces.
  const child = spawn(program, args, {
    cwd: PACKAGE_ROOT,
    stdio: 'inherit',
    ...options,
    env: { ...process.env, PATH, ...options.env },
  });
  const [code] = (await once(child, 'exit')) as [number | null];
  return code === 0;
}

export async function run(command: Command, options?: SpawnOptions): Promise<void> {
  if (!(await succeeds(command, options))) throw new SetupError(`This failed: ${command.join(' ')}`);
}

/** Builds the window, the command line and the library into `out`. */
export async function bundle(): Promise<void> {
  // `npm pack` prints its result on standard output, so the build keeps off it.
  await run(['electron-vite', 'build', '--logLevel', 'warn'], { stdio: ['ignore', 2, 2] });
}

/** Whether each command that opens windows can have a display of its own. */
export function hasVirtualDisplay(): boolean {
  return process.platform === 'linux' && hasProgram('xvfb-run');
}

/** Sets Electron up, and returns what to put before a command that opens windows. A virtual display is preferred. */
export function prepareWindows(): (command: Command) => Command {
  provideElectron();
  if (!hasDisplay()) requireSystemPackages(VIRTUAL_DISPLAY_NEEDS);
  if (!hasVirtualDisplay()) return (command) => command;
  return (command) => ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24', ...command];
}

/** Runs a script's body. A failure of set-up ends it with the message alone. */
export async function main(body: () => Promise<number | void>): Promise<void> {
  try {
    const code = await body();
    if (code) process.exitCode = code;
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
