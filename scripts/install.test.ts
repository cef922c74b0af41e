/** What can be checked of an install without the registry. `npm run test:install` does the rest. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import lock from '../package-lock.json' with { type: 'json' };
import manifest from '../package.json' with { type: 'json' };
import { saved, temporaryFolder } from '../src/host/files.fixture.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';

const pretend = (code: string): string[] => ['--import', `data:text/javascript,${encodeURIComponent(code)}`];
const ON_NODE_20 = pretend("Object.defineProperty(process.versions, 'node', { value: '20.20.0' })");

/** Furrow's launcher, unbuilt, in a project that has a `node` package of its own. */
function installedFolder(): string {
  const packages = join(temporaryFolder(), 'my project', 'node_modules');
  mkdirSync(join(packages, 'node', 'bin'), { recursive: true });
  for (const name of ['node', 'node.exe']) writeFileSync(join(packages, 'node', 'bin', name), '');
  for (const name of ['bin', 'package.json']) {
    cpSync(join(PACKAGE_ROOT, name), join(packages, 'furrow', name), { recursive: true });
  }
  return join(packages, 'furrow', 'bin');
}

it('brings no command but its own into a project, and asks nothing of its packages', () => {
  const shipped = Object.entries(lock.packages).filter(([path, entry]) => path !== '' && !('dev' in entry));
  expect(shipped.map(([path]) => path)).toContain('node_modules/better-sqlite3');
  expect(shipped.filter(([, entry]) => 'bin' in entry).map(([path]) => path)).toEqual([]);
  expect(manifest).not.toHaveProperty('peerDependencies');
});

it('names the script to run when an old Node finds that it was skipped', () => {
  const bin = installedFolder();
  const { status, stderr } = spawnSync(process.execPath, [...ON_NODE_20, join(bin, 'furrow.js')], { encoding: 'utf8' });
  expect(status).toBe(3);
  expect(stderr).toMatch(/--ignore-scripts[^]*node ".*my project.*fetch-node\.js"/);
});

it('says so when it was never built', () => {
  const { status, stderr } = spawnSync(process.execPath, [join(installedFolder(), 'furrow.js')], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([3, expect.stringContaining('has not been built')]);
});

it.each([
  ['linux', 'killed with SIGINT\n'],
  ['win32', ''],
])('on %s, Ctrl-C waits for the newer Node, and kills it only where that lets it save', async (platform, kills) => {
  // The child ends once its input does, which is after the launcher has handled the signal.
  const launcher = saved(
    'launcher.mjs',
    `import { ChildProcess } from 'node:child_process';
     import { handOver } from '${pathToFileURL(join(PACKAGE_ROOT, 'bin', 'bundled-node.js'))}';
     ChildProcess.prototype.kill = (signal) => console.log('killed with', signal);
     Object.defineProperty(process, 'platform', { value: '${platform}' });
     handOver(process.execPath, ['-e', 'process.stdin.resume().on("end", () => process.exit(130))']);
     process.emit('SIGINT');`,
  );
  const child = spawn(process.execPath, [launcher]);
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  child.stdin.end();
  expect(await once(child, 'close')).toEqual([130, null]);
  expect(printed).toBe(kills);
});
