// Moves from the system's Node to the newer one that npm installed as a dependency.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** @returns {string} */
export function bundledNode() {
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  const folders = createRequire(import.meta.url).resolve.paths('node') ?? [];
  const found = folders.map((folder) => join(folder, 'node', 'bin', name)).find((path) => existsSync(path));
  if (found) return found;
  console.error(`Furrow needs Node 24 or newer, and this is ${process.version}. Install a newer Node.`);
  process.exit(3);
}

/**
 * Runs another Node in this process's place: signals go to it, and its ending becomes ours.
 * @param {string} node
 * @param {string[]} args
 */
export function handOver(node, args) {
  const child = spawn(node, args, { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}
