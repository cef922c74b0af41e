/** Which files of a rosbag2 folder are the bag. */
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, win32 } from 'node:path';
import { parse } from 'yaml';
import { InputError } from '../../core/errors.ts';
import { listed } from '../../core/wording.ts';
import { readTextFile, statInput, unreadable } from '../text.ts';
import { LIMITS } from './limits.ts';
import type { Scan } from './log.ts';

export const BAG_FILE = /\.(mcap|db3)(\.zstd)?$/i;
const METADATA = 'metadata.yaml';
const MAX_NAMED = 5;

/** The folder that `path` is, or whose metadata it is. */
export function bagFolderOf(path: string): string | undefined {
  if (statInput(path).isDirectory()) return path;
  return basename(path).toLowerCase() === METADATA ? dirname(path) : undefined;
}

/** Those that the metadata lists. A recorder that was killed wrote none, and then all count, with bag_10 after bag_9. */
export async function bagFiles(folder: string, warn: Scan['warn']): Promise<string[]> {
  const all = await readdir(folder).catch((error: unknown) => Promise.reject(unreadable(folder, error)));
  const names = new Set(all.filter((name) => BAG_FILE.test(name) && !name.startsWith('.')));
  for (const name of names) names.delete(`${name}.zstd`);
  const metadata = all.find((name) => name.toLowerCase() === METADATA);
  const parts = metadata === undefined ? undefined : partsOf(join(folder, metadata), warn);
  const refusal = (message: string): InputError => new InputError([{ file: folder, message }]);
  if (names.size === 0) throw refusal('This folder has no .mcap or .db3 file. Name a bag or a CSV file.');
  if (!parts)
    return [...names].sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(folder, name));

  // A part may have been packed or unpacked since it was listed.
  const fileOf = (part: string): string | undefined => [part, `${part}.zstd`].find((name) => names.has(name));
  const found = new Set(parts.flatMap((part) => fileOf(part) ?? []));
  const missing = parts.filter((part) => !fileOf(part));
  const strays = [...names].filter((name) => !found.has(name));
  if (found.size === 0)
    throw refusal(
      `${some(missing)} listed in ${METADATA} but missing. Name the bag's file itself, such as ${strays[0]}.`,
    );
  if (missing.length > 0)
    warn({ file: folder, message: `${some(missing)} listed in ${METADATA} but missing, which shows as a gap.` });
  if (strays.length > 0) warn({ file: folder, message: `${some(strays)} not listed in ${METADATA}, and so not read.` });
  return [...found].map((name) => join(folder, name));
}

/** Old versions put the folder's name before each part. No part may lie anywhere else. */
function partsOf(file: string, warn: Scan['warn']): string[] | undefined {
  const text = readTextFile(file, { maxBytes: LIMITS.metadataBytes });
  // Only this key is parsed. The rest, mostly each topic's QoS, would take seconds and could be cut off.
  const lines = /^[ \t]*relative_file_paths[ \t]*:(?:\s*\[[^\]]*\]|.*(?:\s*^[ \t]*[-#].*)*)/im.exec(
    text.replace(/\r\n?/g, '\n'),
  )?.[0];
  try {
    const [parts]: unknown[] = Object.values(
      parse(lines?.slice(0, 2 ** 18) ?? '', { schema: 'failsafe', logLevel: 'error' }),
    );
    if (Array.isArray(parts) && parts.length > 0) {
      return [...new Set(parts.map((part) => win32.basename(String(part)).replace(/\.zstd$/, '')))];
    }
  } catch {
    // The warning below serves for every way in which the list can be unusable.
  }
  warn({ file, message: 'Its relative_file_paths cannot be read, so every bag file in the folder was read.' });
  return undefined;
}

function some(names: readonly string[]): string {
  const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
  return `${listed([...names.slice(0, MAX_NAMED), ...more])} ${names.length === 1 ? 'is' : 'are'}`;
}
