// Installs one package into a folder of Furrow's own. As a dependency, Node or Electron would be shared with the
// project that Furrow is added to: its scripts would run on Furrow's Node, and its own Electron would be in conflict.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** These outrank what the npm that runs Furrow's own install script has left in the environment. */
const INSTALL =
  'npm install --prefix . --global=false --location=project --package-lock-only=false --engine-strict=false';
const QUIETLY = '--ignore-scripts --no-bin-links --no-audit --no-fund --loglevel=error';

/**
 * Tells whether it succeeded. The folder appears only once it is complete.
 * @param {Record<string, string>} dependencies
 * @param {string} folder
 */
export function fetchPackage(dependencies, folder) {
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(`${folder}-`);
  try {
    const staged = join(scratch, 'package');
    mkdirSync(staged);
    writeFileSync(join(staged, 'package.json'), JSON.stringify({ private: true, dependencies }));
    // On Windows npm is a batch file, which needs a shell. The command holds no path, so there is nothing to quote.
    const { status } = spawnSync(`${INSTALL} ${QUIETLY}`, { cwd: staged, shell: true, stdio: ['ignore', 2, 2] });
    if (status !== 0) return false;
    rmSync(folder, { recursive: true, force: true });
    renameSync(staged, folder);
    return true;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
