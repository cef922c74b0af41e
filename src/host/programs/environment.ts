/** How a command is run, so that it finds Furrow's clients with nothing installed. */
import { delimiter, join } from 'node:path';
import { PACKAGE_ROOT } from '../installation.ts';

export interface Invocation {
  readonly file: string;
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** No other program can read inside an installed app's archive, so what they need lies beside it. */
export const PYTHON_CLIENT = join(PACKAGE_ROOT.replace(/app\.asar$/, 'app.asar.unpacked'), 'python');

const EXTENSION = import.meta.url.endsWith('.ts') ? 'ts' : 'js';
const NODE_HOOK = new URL(`program-hook.${EXTENSION}`, import.meta.url).href;

export function invocationOf([file, ...args]: readonly string[]): Invocation {
  const { ELECTRON_RUN_AS_NODE, PYTHONPATH, ...inherited } = process.env;
  const env = {
    ...inherited,
    PYTHONPATH: [PYTHON_CLIENT, PYTHONPATH].filter(Boolean).join(delimiter),
    // What it prints then comes at its step, in one encoding, and its sets are in the same order in every run.
    PYTHONUNBUFFERED: '1',
    PYTHONIOENCODING: 'utf-8',
    PYTHONHASHSEED: inherited.PYTHONHASHSEED ?? '0',
    // Python trusts a compiled module that has the size and the second of its source, which a quick edit keeps.
    PYTHONDONTWRITEBYTECODE: '1',
  };
  if (file !== 'node') return { file, args, env };
  const own = ['--import', NODE_HOOK, '--disable-warning=MODULE_TYPELESS_PACKAGE_JSON'];
  return { file: process.execPath, args: [...own, ...args], env: { ...env, ELECTRON_RUN_AS_NODE: '1' } };
}
