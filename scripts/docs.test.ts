/** The manual is true: its commands run, its examples load, its links lead somewhere, and its reference is current. */
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import { Terminal } from '../src/cli/program.fixture.ts';
import { parseLayout } from '../src/core/analysis/chart-layout.ts';
import * as core from '../src/core/index.ts';
import { parseJsonc } from '../src/core/jsonc.ts';
import { scenarioSchema } from '../src/core/scenario/schema.ts';
import { reference, REFERENCE_FILE } from './reference.ts';

const ROOT = join(import.meta.dirname, '..');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

function blocksOf(page, ...languages) {
  const blocks = [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```/gms)];
  return blocks.filter(([, language]) => languages.includes(language)).map(([, , code]) => code);
}

/** A page's `furrow` commands. One that needs ROS 2 or the reader's own server cannot be run here. */
function commandsOf(page) {
  const lines = blocksOf(page, 'sh').flatMap((code) => code.split('\n'));
  return lines.filter((line) => line.startsWith('furrow ') && !/--connect|--relay|examples\/ros/.test(line));
}

function leadsSomewhere(page, target) {
  const [path, anchor] = target.split('#');
  const file = path ? join(dirname(page), path) : page;
  if (!existsSync(join(ROOT, file))) return false;
  const anchorOf = ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  return !anchor || [...textOf(file).matchAll(/^#+ (.*)/gm)].map(anchorOf).includes(anchor);
}

/** Long commands are cut short, and a server takes a free port and waits for nobody. */
const SHORTENED = {
  sweep: ['--set', 'durationS=0.5'],
  serve: ['--set', 'durationS=0.1', '--set', 'bridge.waitForController=false', '--port', '0'],
};

afterEach(() => process.chdir(ROOT));

it.each(PAGES.filter((page) => commandsOf(page).length > 0))('runs the commands of %s in order', async (page) => {
  const terminal = new Terminal();
  cpSync(join(ROOT, 'resources'), join(terminal.folder, 'resources'), { recursive: true });
  process.chdir(terminal.folder);
  for (const line of commandsOf(page)) {
    const [, ...args] = line
      .replace(/\s+#.*/, '')
      .replaceAll("'", '')
      .replace(/^(furrow margin rows.*) --seeds 20$/, '$1 --resolution 400')
      .split(/\s+/);
    // The starter passes only if it drives its whole route.
    const shortened = args[1]?.startsWith('rows/') ? [] : (SHORTENED[args[0]] ?? []);
    const { code, stderr } = await terminal.furrow(...args, ...shortened);
    expect(code, `${line}\n${stderr}`).toBe(/# exits with 1\b(?! unless)/.test(line) ? 1 : 0);
  }
});

describe.each(PAGES)('%s', (page) => {
  it('has only links that lead somewhere, and scenarios that load', () => {
    const targets = [...textOf(page).matchAll(/\]\((?!http)([^)]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !leadsSomewhere(page, target))).toEqual([]);

    for (const code of blocksOf(page, 'json', 'jsonc')) {
      if (code.includes('"traces"')) {
        expect(() => parseLayout(code), code).not.toThrow();
        continue;
      }
      const isScenario = Object.keys(parseJsonc(code).value).some((key) => key in scenarioSchema.shape);
      if (isScenario) expect(() => core.parseScenario(code), code).not.toThrow();
    }
  });
});

it('lists every page in the README', () => {
  expect(PAGES.slice(1).filter((page) => !textOf('README.md').includes(`](${page}) `))).toEqual([]);
});

it('names every command on the page about the command line', async () => {
  const { stdout } = await new Terminal().furrow('--help');
  const commands = [...stdout.split('Commands:')[1].matchAll(/^ {2}([a-z-]+)/gm)].map(([, name]) => name);
  const isNamed = (name) => new RegExp(`\`${name}[\` ]`).test(textOf('docs/cli.md'));
  expect(commands.filter((name) => !isNamed(name))).toEqual(['help']);
});

it('runs the library example', () => {
  const [code] = blocksOf('docs/scenarios.md', 'js');
  const printed = [];
  const body = code.replace(/^import (.*) from 'furrow\/core';/, 'const $1 = core;');
  new Function('core', 'console', body)(core, { log: (line) => printed.push(line) });
  expect(printed).toEqual([
    'The controller kept sending, but the link lost 8 commands, and nothing arrived for 180 ms.',
  ]);
});

it('has the reference that the tables give. If not, run: npm run docs', async () => {
  expect(readFileSync(REFERENCE_FILE, 'utf8')).toBe(await reference());
});
