/** Keeps a killed process from leaving its unfinished files behind. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';

/** The shell's input is a pipe from this process, which the system closes however the process ends. */
const SCRIPT = `trap '' HUP INT TERM; read _ || rm -f -- "$@"`;

/** Runs `work`, and then removes `files`. If the process is killed meanwhile, a shell removes them, except on Windows. */
export async function withScratchFiles<Result>(files: readonly string[], work: () => Promise<Result>): Promise<Result> {
  const dismiss = process.platform === 'win32' ? undefined : watch(files);
  try {
    return await work();
  } finally {
    for (const file of files) remove(file);
    await dismiss?.();
  }
}

function watch(files: readonly string[]): () => Promise<unknown> {
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'furrow', ...files], {
    stdio: ['pipe', 'ignore', 'ignore'],
    // In a group of its own, it outlives a kill of this one's.
    detached: true,
  });
  // The work can be done without it.
  const gone = once(shell, 'exit').catch(() => {});
  shell.stdin?.on('error', () => {});
  return () => (shell.stdin?.end('\n'), gone);
}

/** Whatever kept a file from being made also keeps it from being removed, and the first failure is the one to tell. */
function remove(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch {
    // It is not there.
  }
}
