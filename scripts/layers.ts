/** Checks that each folder of src imports only what its layer may. Tests may import anything. */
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
  return ts.preProcessFile(source).importedFiles.flatMap(({ fileName }) => {
    const target = reached(file, fileName);
    const allowed = target === undefined || target === layer || MAY_IMPORT[layer].includes(target);
    return allowed ? [] : [`${file} imports ${fileName}, but ${layer} may not use ${target}`];
  });
}

if (import.meta.main) {
  const files = globSync('src/**/*.{ts,tsx}').map((file) => file.replaceAll(sep, '/'));
  const found = files.flatMap((file) => violations(file, readFileSync(file, 'utf8')));
  for (const line of found) console.error(line);
  process.exitCode = found.length > 0 ? 1 : 0;
}
