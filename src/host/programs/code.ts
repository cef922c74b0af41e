/** Which files a program is made of, and which version of them. */
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, extname, join, relative, resolve, sep } from 'node:path';
import type { Code } from '../../core/run/setup.ts';
import type { Scenario } from '../../core/scenario/schema.ts';

const MAX_FILES = 500;
/** A larger file counts by its size alone. */
const MAX_READ_BYTES = 64 * 2 ** 20;

const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.*)/gm;
const SCRIPT_IMPORT = /\b(?:from|import|require)[\s(]*['"](\.\.?\/[^'"]+)['"]/g;

/** The files that the command or `sources` names, and those of the user's own that they import. Their names count from `home`, the scenario's folder. */
export function codeOf(controller: Scenario['controller'], home: string): Code {
  const { sources = [], nodes = [], remap } = controller;
  const commands = [controller.command ?? [], ...nodes];
  const folder = resolve(home, controller.folder ?? '.');
  const namedBy = (word: string, at: number, command: readonly string[]): string[] => {
    if (command[at - 1] === '-m') return [...pythonModule(folder, word), ...pythonModule(folder, `${word}.__main__`)];
    // An interpreter is not the user's code, and lies elsewhere on the next computer.
    return at === 0 && /(^|[\\/])(python[\d.]*|node)(\.exe)?$/.test(word) ? [] : [resolve(folder, word)];
  };
  const named = commands.flatMap((command) => command.flatMap(namedBy));
  const found = new Set([...named, ...sources.map((path) => resolve(folder, path))].filter(isFile));
  const roots = [folder, ...[...found].slice(0, nodes.length > 0 ? undefined : 1).map((path) => dirname(path))];
  const hash = createHash('sha256').update(JSON.stringify(commands.flat()));
  if (remap) hash.update(JSON.stringify(remap));
  for (const path of found) {
    const bytes = contentsOf(path);
    hash.update(`\n${bytes.length}\n`).update(bytes);
    for (const other of importsOf(path, bytes, roots)) if (found.size < MAX_FILES && isFile(other)) found.add(other);
  }
  const files = [...found].map((path) => relative(home, path).replaceAll(sep, '/'));
  return { digest: hash.digest('hex').slice(0, 12), files, commit: null };
}

/**
 * The commit that is checked out where a program lies, with a + if any of its files is not as it was committed.
 * This runs before a folder is trusted, so it uses only such git commands as call none of a repository's hooks or filters.
 */
export function commitOf(home: string, files: readonly string[]): string | null {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const paths = files.map((name) => resolve(home, name));
  const git = (...args: string[]): string[] | null => {
    const { stdout, status } = spawnSync('git', ['-C', home, ...args], { encoding: 'utf8', timeout: 5000 });
    return status === 0 ? stdout.trim().split('\n') : null;
  };
  const [commit] = git('rev-parse', 'HEAD') ?? [];
  if (commit === undefined) return null;
  const committed = git('rev-parse', ...files.map((name) => `HEAD:./${name}`));
  const isKept = (path: string, at: number): boolean =>
    blobNames(contentsOf(path), commit).includes(committed?.[at] ?? '');
  return paths.every(isKept) ? commit : `${commit}+`;
}

/** What git would call these contents, as they are and without the CRLF that it may have checked them out with. */
function blobNames(bytes: Buffer, commit: string): string[] {
  const unix = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  const algorithm = commit.length === 64 ? 'sha256' : 'sha1';
  return [bytes, unix].map((each) => createHash(algorithm).update(`blob ${each.length}\0`).update(each).digest('hex'));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function contentsOf(path: string): Buffer {
  try {
    const { size } = statSync(path);
    return size > MAX_READ_BYTES ? Buffer.from(String(size)) : readFileSync(path);
  } catch {
    return Buffer.alloc(0);
  }
}

/** Paths that may be there. */
function importsOf(path: string, bytes: Buffer, roots: readonly string[]): string[] {
  if (/^\.[cm]?[jt]s$/.test(extname(path))) {
    return [...bytes.toString().matchAll(SCRIPT_IMPORT)].map(([, name]) => resolve(dirname(path), name));
  }
  if (extname(path) !== '.py') return [];
  return [...bytes.toString().matchAll(PYTHON_IMPORT)].flatMap(([, from, list]) => {
    const names = list.split(',').flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []);
    const [, dots, parent] = /^(\.*)(.*)$/.exec(from ?? '')!;
    const bases = dots ? [resolve(path, '../'.repeat(dots.length))] : roots;
    return bases.flatMap((base) => names.flatMap((name) => pythonModule(base, `${parent}.${name}`)));
  });
}

/** Importing `a.b` runs `a` too. */
function pythonModule(base: string, name: string): string[] {
  const parts = name.split('.').filter(Boolean);
  return parts.flatMap((_, at) => {
    const path = join(base, ...parts.slice(0, at + 1));
    return [`${path}.py`, join(path, '__init__.py')];
  });
}
