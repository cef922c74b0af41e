/**
 * Checks that each folder of src imports only what its layer may, and that the folders within a layer form a ladder.
 * Imports of types count too. Tests may import anything.
 */
import { globSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix, sep } from 'node:path';
import ts from 'typescript';

const MAY_IMPORT: Record<string, readonly string[]> = {
  core: [],
  protocol: ['core'],
  host: ['core', 'protocol', 'Node'],
  cli: ['core', 'protocol', 'host', 'Node'],
  main: ['core', 'protocol', 'host', 'Node', 'Electron'],
  preload: ['protocol', 'Electron'],
  renderer: ['core', 'protocol', 'React'],
};

const PANELS = 'src/renderer/panels';

const TEST_FILE = /\.(test|fixture)\.tsx?$/;

/** The layer or platform that an import reaches. Undefined for data and for packages that run anywhere. */
function reached(importer: string, specifier: string): string | undefined {
  if (specifier.startsWith('.')) {
    const target = posix.join(posix.dirname(importer), specifier);
    const [top, layer] = target.split('/');
    if (TEST_FILE.test(target)) return 'tests';
    if (top === 'resources') return undefined;
    return top === 'src' ? layer : top;
  }
  if (isBuiltin(specifier) || /^(better-sqlite3|tinypool|ws)$/.test(specifier)) return 'Node';
  if (/^electron(\/|$)/.test(specifier)) return 'Electron';
  return /^react(-dom)?(\/|$)/.test(specifier) ? 'React' : undefined;
}

/** One line for each import in a file that crosses a boundary. The path is relative to the project, with slashes. */
export function violations(file: string, source: string): string[] {
  if (TEST_FILE.test(file)) return [];
  const layer = file.split('/')[1];
  if (!Object.hasOwn(MAY_IMPORT, layer)) return [`${file} is in no layer`];
  return importsOf(source).flatMap((specifier) => {
    const target = reached(file, specifier);
    if (target !== undefined && target !== layer && !MAY_IMPORT[layer].includes(target)) {
      return [`${file} imports ${specifier}, but ${layer} may not use ${target}`];
    }
    const [from, to] = siblings(file, specifier);
    const betweenPanels = posix.dirname(from) === PANELS && from !== to;
    return betweenPanels ? [`${file} imports ${specifier}, but one panel may not use another`] : [];
  });
}

/** One line for each circle of imports that passes through a folder. `sources` are by path. */
export function circles(sources: Readonly<Record<string, string>>): string[] {
  const uses = new Map<string, Set<string>>();
  for (const [file, source] of Object.entries(sources)) {
    for (const specifier of TEST_FILE.test(file) ? [] : importsOf(source)) {
      const [from, to] = siblings(file, specifier);
      if (from !== to) uses.set(from, (uses.get(from) ?? new Set<string>()).add(to));
    }
  }
  const folders = [...uses.keys()].filter((entry) => !Object.hasOwn(sources, entry));
  return folders.flatMap((folder) => {
    // A map visits what is added to it on the way, so this is a search by breadth, and finds the shortest circle.
    const paths = new Map([[folder, [folder]]]);
    for (const [entry, path] of paths) {
      for (const next of uses.get(entry) ?? []) {
        if (next === folder) return [`These import each other in a circle: ${[...path, folder].join(' > ')}`];
        if (!paths.has(next)) paths.set(next, [...path, next]);
      }
    }
    return [];
  });
}

function importsOf(source: string): string[] {
  return ts.preProcessFile(source).importedFiles.map(({ fileName }) => fileName);
}

/** The two entries of one folder, each a file or a folder, between which an import runs. Equal for a package. */
function siblings(importer: string, specifier: string): [from: string, to: string] {
  if (!specifier.startsWith('.')) return [importer, importer];
  const [from, to] = [importer, posix.join(posix.dirname(importer), specifier)].map((path) => path.split('/'));
  const depth = from.findIndex((name, i) => name !== to[i]) + 1;
  return [from.slice(0, depth).join('/'), to.slice(0, depth).join('/')];
}

if (import.meta.main) {
  const files = globSync('src/**/*.{ts,tsx}').map((file) => file.replaceAll(sep, '/'));
  const sources = Object.fromEntries(files.map((file) => [file, readFileSync(file, 'utf8')]));
  const found = [...files.flatMap((file) => violations(file, sources[file])), ...circles(sources)];
  for (const line of found) console.error(line);
  process.exitCode = found.length > 0 ? 1 : 0;
}
