// The door to every npm script. It runs on the system's Node with nothing installed: it installs the packages if
// they are missing or stale, then runs scripts/NAME.ts on a Node that understands TypeScript.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { bundledNode, handOver, isNewEnough } from '../bin/bundled-node.js';

const [script, ...args] = process.argv.slice(2);
const root = join(import.meta.dirname, '..');
const changedAtMs = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(command) {
  const options = { cwd: root, shell: true, stdio: ['ignore', 2, 2] };
  const { status } = spawnSync(`npm ${command} --no-audit --no-fund --loglevel=error`, options);
  if (status !== 0) process.exit(status ?? 1);
}

function install() {
  console.error('Installing packages...');
  // Only Node needs its install script. npm would also run node-gyp for SQLite's prebuilt driver, which builds
  // nothing, but fails without Python and make.
  npm('ci --include=dev --include=optional --ignore-scripts');
  npm('rebuild node --ignore-scripts=false');
}

const missing = changedAtMs('node_modules/vite') === 0;
const stale = changedAtMs('node_modules/.package-lock.json') < changedAtMs('package-lock.json');
if (missing || (stale && process.env.npm_lifecycle_event !== 'prepare')) install();

const node = isNewEnough() ? process.execPath : bundledNode();
handOver(node, [join(root, 'scripts', `${script}.ts`), ...args]);
