/** The small project that `furrow init` makes. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';
import { PACKAGE_ROOT } from '../installation.ts';

/** Each language's interpreter and row follower. */
export const STARTERS = {
  python: [process.platform === 'win32' ? 'python' : 'python3', 'follower.py'],
  typescript: ['node', 'follower.ts'],
} as const;
export type Language = keyof typeof STARTERS;

/** Returns the paths that it wrote, with the scenario's first. It never writes over a file. */
export function makeStarter(folder: string, language: Language): string[] {
  const example = (name: string): string => readFileSync(join(PACKAGE_ROOT, 'examples', 'rows', name), 'utf8');
  const [interpreter, source] = STARTERS[language];
  const files = Object.entries({
    'scenario.jsonc': example('scenario.jsonc').replace('"python3", "follower.py"', `"${interpreter}", "${source}"`),
    [source]: example(source),
    '.github/workflows/furrow.yml': example('workflow.yml'),
  }).map(([name, text]) => ({ path: resolve(folder, name), text }));

  const taken = files.find(({ path }) => existsSync(path));
  if (taken) throw new InputError([{ file: taken.path, message: 'This is already there. Choose another folder.' }]);
  for (const { path, text } of files) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: 'wx' });
    } catch (error) {
      throw new InputError([
        { file: path, message: `This cannot be written (${messageOf(error)}). Choose another folder.` },
      ]);
    }
  }
  return files.map(({ path }) => path);
}
