// The door to every npm script. It runs on the system's Node with nothing installed: it installs the packages if
// they are missing or stale, then runs scripts/NAME.ts on a Node that understands TypeScript.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { bundledNode, handOver } from '../bin/bundled-node.js';

const [script, ...args] = process.argv.slice(2);
const root = join(import.meta.dirname, '..');
const changedAtMs = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function install() {
  console.error('Installing packages...');
  const { status } = spawnSync('npm ci --include=dev --include=optional --no-audit --no-fund --loglevel=error', {
    cwd: root,
    env: { ...process.env, FURROW_INSTALLING: '1' },
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}

// npm runs `prepare` at the end of every install. The script that asked for this one builds for itself.
if (process.env.FURROW_INSTALLING) process.exit(0);

const missing = changedAtMs('node_modules/vite') === 0;
const stale = changedAtMs('node_modules/.package-lock.json') < changedAtMs('package-lock.json');
if (missing || (stale && process.env.npm_lifecycle_event !== 'prepare')) install();

const node = parseInt(process.versions.node) >= 24 ? process.execPath : bundledNode();
handOver(node, [join(root, 'scripts', `${script}.ts`), ...args]);
