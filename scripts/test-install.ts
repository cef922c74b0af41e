/** Installs Furrow as its users would, into projects of their own, and uses it there on the Node that started npm. */
import { strict as assert } from 'node:assert';
import type { SpawnSyncReturns } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { main, run, tsc } from './tools.ts';

interface Project {
  readonly cwd: string;
  attempt(this: void, program: string, ...args: string[]): SpawnSyncReturns<string>;
  /** What a command prints. It must succeed. */
  output(this: void, program: string, ...args: string[]): string;
}

const USER_PROGRAM = `
import { TimedCommands } from 'furrow/core';
const commands = new TimedCommands<string>();
commands.push(0, 'brake');
const taken = commands.take(1);
// This fails to compile if the type has decayed to any.
const typed: 0 extends 1 & typeof taken ? never : true = true;
console.log(taken, typed);
`;

const usersNode = process.env.npm_node_execpath ?? process.execPath;
const usersPath = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes('node_modules'));
const scratch = mkdtempSync(join(tmpdir(), 'furrow-install-'));
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(config_local_prefix|package_|lifecycle_)/.test(name)),
  ),
  PATH: [dirname(usersNode), ...usersPath].join(delimiter),
  FURROW_STORE: join(scratch, 'runs.db'),
};

/** A project whose folder has a space in its name. */
function project(name: string, dependencies: Record<string, string> = {}): Project {
  const cwd = join(scratch, `from ${name}`);
  mkdirSync(cwd);
  const scripts = { which: 'node --version' };
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ type: 'module', private: true, scripts, dependencies }));
  writeFileSync(join(cwd, 'scenario.json'), '{ "durationS": 2 }');
  const attempt: Project['attempt'] = (program, ...args) => spawn.sync(program, args, { cwd, env, encoding: 'utf8' });
  const output: Project['output'] = (program, ...args) => {
    const { status, stdout, stderr } = attempt(program, ...args);
    assert.equal(status, 0, stderr);
    return stdout.trim();
  };
  return { cwd, attempt, output };
}

const INSTALL = ['install', '--no-audit', '--no-fund'];
const RUN = ['--no', 'furrow', 'run', 'scenario.json', '--json'];

async function tryInstall(name: string, source: string): Promise<void> {
  const { cwd, output } = project(name);
  writeFileSync(join(cwd, 'program.ts'), USER_PROGRAM);
  const nodeBefore = output('npm', 'run', '--silent', 'which');
  output('npm', ...INSTALL, source);
  assert.equal(output('npm', 'run', '--silent', 'which'), nodeBefore);
  const commands = readdirSync(join(cwd, 'node_modules', '.bin')).filter((command) => !command.startsWith('furrow'));
  assert.deepEqual(commands, []);

  assert.equal(JSON.parse(output('npx', ...RUN)).steps, 240);
  const sweep = output('npx', '--no', 'furrow', 'sweep', 'scenario.json', '--vary', 'link.delayMs=0,10', '--json');
  assert.equal(JSON.parse(sweep).length, 2);
  await run(tsc('typescript', '--strict', '--module', 'nodenext', '--target', 'es2022', 'program.ts'), { cwd });
  assert.equal(output('node', 'program.js'), 'brake true');
  console.log(
    `Installed from ${name}: furrow and furrow/core work, with types, and scripts still run on ${nodeBefore}.`,
  );
}

function tryBesideElectron(tarball: string): void {
  const { output, attempt } = project('an Electron app', { electron: '43' });
  output('npm', ...INSTALL, '--ignore-scripts', tarball);
  assert.match(output('node', '-p', 'require("electron/package.json").version'), /^43\./);

  const first = attempt('npx', ...RUN);
  // A Node that is new enough needs no script.
  if (first.status !== 0) output('node', /node "(.+)"/.exec(first.stderr)?.[1] ?? assert.fail(first.stderr));
  assert.equal(JSON.parse(output('npx', ...RUN)).steps, 240);
  console.log('Installed beside Electron 43 under --ignore-scripts: furrow works, once its advice is followed.');
}

await main(async () => {
  try {
    await run(['npm', 'pack', '--silent', '--pack-destination', scratch]);
    const tarball = join(scratch, readdirSync(scratch)[0]);
    await tryInstall('tarball', tarball);
    tryBesideElectron(tarball);
    await tryInstall('git', `git+${pathToFileURL(PACKAGE_ROOT).href}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
});
