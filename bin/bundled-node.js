// Moves from the system's Node to a newer one that Furrow keeps for itself.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const OLDEST_NODE = 24;

const ROOT = join(import.meta.dirname, '..');
export const FETCHED_FOLDER = join(ROOT, '.node');

export function isNewEnough() {
  return parseInt(process.versions.node) >= OLDEST_NODE;
}

/** A checkout has it among its tools. The packages of a project around Furrow are never looked at. */
export function findBundledNode() {
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  return [ROOT, FETCHED_FOLDER].map((folder) => join(folder, 'node_modules', 'node', 'bin', name)).find(existsSync);
}

/** @returns {string} */
export function bundledNode() {
  const found = findBundledNode();
  if (found) return found;
  console.error(
    `Furrow needs Node ${OLDEST_NODE} or newer, and this is ${process.version}. Its install script fetches one for ` +
      'Furrow alone, but has not done so, as happens under --ignore-scripts. Use a newer Node, or run the script now:\n\n' +
      `  node "${join(ROOT, 'bin', 'fetch-node.js')}"\n`,
  );
  process.exit(3);
}

/**
 * Runs another Node in this process's place: signals go to it, and its ending becomes ours.
 * @param {string} node
 * @param {string[]} args
 */
export function handOver(node, args) {
  const child = spawn(node, args, { stdio: 'inherit' });
  // Windows tells the whole console of Ctrl-C, and `kill` there ends a process at once, before it can save.
  const pass = process.platform === 'win32' ? () => {} : (signal) => child.kill(signal);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => pass(signal));
  child.on('exit', (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}
