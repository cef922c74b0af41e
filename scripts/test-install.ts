/** Installs Furrow as its users would, into empty projects, and uses it there on the Node that started npm. */
import { strict as assert } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { main, run } from './tools.ts';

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

async function tryInstall(name: string, source: string): Promise<void> {
  const cwd = join(scratch, name);
  const output = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { cwd, env }).toString().trim();
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module", "private": true }');
  writeFileSync(join(cwd, 'scenario.json'), '{ "durationS": 2 }');
  writeFileSync(join(cwd, 'program.ts'), USER_PROGRAM);
  output('npm', 'install', '--no-audit', '--no-fund', source);

  const furrow = (...args: string[]): string => output('npx', '--no', 'furrow', ...args, '--json');
  assert.equal(JSON.parse(furrow('run', 'scenario.json')).steps, 240);
  assert.equal(JSON.parse(furrow('sweep', 'scenario.json', '--vary', 'link.delayMs=0,10')).length, 2);
  await run(['tsc', '--strict', '--module', 'nodenext', '--target', 'es2022', 'program.ts'], { cwd });
  assert.equal(output('node', 'program.js'), 'brake true');
  console.log(
    `Installed from ${name} on Node ${output('node', '--version')}: furrow and furrow/core work, with types.`,
  );
}

await main(async () => {
  try {
    await run(['npm', 'pack', '--silent', '--pack-destination', scratch]);
    await tryInstall('tarball', join(scratch, readdirSync(scratch)[0]));
    await tryInstall('git', `git+${pathToFileURL(PACKAGE_ROOT).href}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
});
