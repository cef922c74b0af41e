/** Reading and saving the text of a file that is open in the window. The window sees only LF and no byte order mark. */
import { accessSync, chmodSync, constants, existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { visit } from 'jsonc-parser';
import { InputError } from '../../core/errors.ts';
import { MAX_JSON_CHARACTERS } from '../../core/jsonc.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import type { GrantedFiles } from '../granted-files.ts';
import { decodeText, readBytes } from '../text.ts';
import { writeWhole } from '../write-whole.ts';
import { isInside } from './draft-loader.ts';

const BOM = '\uFEFF';

/** Null if the file is not there. */
export function readText(path: string): string | null {
  return existsSync(path) ? decodeText(readBytes(path, MAX_JSON_CHARACTERS)).replaceAll('\r\n', '\n') : null;
}

/** Writes UTF-8, and keeps the file's line ends, byte order mark and permissions. */
export async function saveText(path: string, text: string): Promise<void> {
  if (!existsSync(path)) return writeWhole(path, (file) => writeFile(file, text));
  try {
    accessSync(path, constants.W_OK);
  } catch {
    throw new InputError([{ file: path, message: 'This file is read-only. Save it under another name.' }]);
  }
  const [old, { mode }] = [readBytes(path, MAX_JSON_CHARACTERS), statSync(path)];
  const mark = old.toString('utf8', 0, 3) === BOM ? BOM : '';
  const lines = decodeText(old).includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
  await writeWhole(path, (file) => writeFile(file, mark + lines));
  chmodSync(path, mode);
}

/**
 * A scenario on disk may name any file. So the window may not save one that names a file which it could not have read
 * before: one that was not opened, does not lie with the scenario, and is not named by `sources` as they are on disk.
 */
export function checkNames(text: string, target: FileGrant, sources: readonly FileGrant[], files: GrantedFiles): void {
  const known = sources.flatMap(({ path }) =>
    namesIn(readText(path) ?? '').map((name) => resolve(dirname(path), name)),
  );
  for (const name of namesIn(text)) {
    const path = resolve(dirname(target.path), name);
    const isNear = sources.some((source) => isInside(dirname(source.path), path));
    if (isNear || known.includes(path) || files.mayRead(path) || !existsSync(path)) continue;
    throw new InputError(
      `${target.name} was not saved, since you have not opened "${name}". Drop it on the window first.`,
    );
  }
}

/** The strings that a key could lead to. */
function namesIn(text: string): string[] {
  const names: string[] = [];
  visit(text, {
    onLiteralValue(value: unknown, _offset, _length, _line, _column, pathOf) {
      if (typeof value === 'string' && typeof pathOf().at(-1) === 'string') names.push(value);
    },
  });
  return names;
}
