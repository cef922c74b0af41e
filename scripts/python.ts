/** The Python tools that the tests need, in an environment of their own. Furrow's client itself needs none of them. */
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasProgram, outputOf, SetupError } from '../src/host/electron/system.ts';
import { cacheFolder } from '../src/host/installation.ts';

const PACKAGES = ['ruff', 'mypy', 'pandas'];

const PREFIX = process.env.FURROW_PYTHON_TOOLS ?? join(cacheFolder(), 'python-tools');
const COMPLETE = join(PREFIX, 'complete');

export function pythonTool(name: 'python' | 'ruff' | 'mypy'): string {
  return join(PREFIX, process.platform === 'win32' ? 'Scripts' : 'bin', name);
}

/** Each way is a list of commands, and is tried if its first program is there. */
const WAYS: readonly (readonly (readonly string[])[])[] = [
  [
    ['uv', 'venv', PREFIX],
    ['uv', 'pip', 'install', '--python', PREFIX, ...PACKAGES],
  ],
  [['micromamba', 'create', '-qy', '-p', PREFIX, '--override-channels', '-c', 'conda-forge', 'python', ...PACKAGES]],
  [
    ['python3', '-m', 'venv', PREFIX],
    [pythonTool('python'), '-m', 'pip', 'install', '--retries', '1', ...PACKAGES],
  ],
];

export function providePythonTools(): void {
  if (process.env.FURROW_PYTHON_TOOLS !== undefined || existsSync(COMPLETE)) return;
  console.error(`Setting up ${PACKAGES.join(', ')} in ${PREFIX}`);
  for (const commands of WAYS.filter(([[program]]) => hasProgram(program))) {
    rmSync(PREFIX, { recursive: true, force: true });
    if (commands.every(([program, ...args]) => outputOf(program, args) !== undefined))
      return writeFileSync(COMPLETE, '');
  }
  throw new SetupError(
    `Neither uv, micromamba nor pip could install ${PACKAGES.join(', ')}. Set FURROW_PYTHON_TOOLS to an environment that has them.`,
  );
}
