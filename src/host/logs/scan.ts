/** Finds out what kind of log a path names, and reads it. Contents decide the format, not the file's ending. */
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createZstdDecompress } from 'node:zlib';
import { InputError, messageOf } from '../../core/errors.ts';
import type { LogInspection } from '../../protocol/logs.ts';
import { decodeText, readStart, readTextFile, statInput, unreadable } from '../text.ts';
import { scanCsv } from './csv.ts';
import { scanDb3 } from './db3.ts';
import { isZstd } from './decoder.ts';
import type { Scan } from './log.ts';
import { scanMcap } from './mcap.ts';

type Format = LogInspection['format'];

const SNIFF_BYTES = 512;
const METADATA = 'metadata.yaml';
const BAG_FILE = /\.(mcap|db3)(\.zstd)?$/i;

/** Files that people take for logs, by their first bytes, and what to do with each. */
const NOT_LOGS = [
  ['#ROSBAG V', 'This is a ROS 1 bag. Convert it to ROS 2 first, for example with rosbags-convert.'],
  ['PK\x03\x04', 'This is a spreadsheet or a zip archive. Save it as CSV, or unpack it.'],
  ['\xd0\xcf\x11\xe0', 'This is a spreadsheet. Save it as CSV.'],
  ['\x1f\x8b', 'This file is compressed with gzip. Unpack it first.'],
] as const;

/** Reads a CSV file, a bag file, a bag folder, or the folder of a metadata.yaml. */
export async function scanLog(path: string, scan: Scan): Promise<{ format: Format; files: string[] }> {
  const isFolder = statInput(path).isDirectory();
  const folder = isFolder ? path : basename(path).toLowerCase() === METADATA ? dirname(path) : undefined;
  if (folder === undefined) return { format: await scanFile(path, path, scan), files: [path] };
  const files = await bagFiles(folder, scan);
  let format: Format = 'mcap';
  for (const file of files) {
    // A recorder that is killed just after a split leaves an empty last file.
    if (statInput(file).size === 0) scan.warn({ file, message: 'This part of the bag is empty.' });
    else format = await scanFile(file, file, scan);
  }
  return { format, files };
}

/** In the order of their numbers, so that bag_10 follows bag_9. */
async function bagFiles(folder: string, scan: Scan): Promise<string[]> {
  const all = await readdir(folder).catch((error: unknown) => Promise.reject(unreadable(folder, error)));
  const isUnpackedToo = (name: string): boolean => name.endsWith('.zstd') && all.includes(name.slice(0, -5));
  const names = all.filter((name) => BAG_FILE.test(name) && !name.startsWith('.') && !isUnpackedToo(name));
  if (names.length === 0) {
    throw new InputError([
      { file: folder, message: 'This folder has no .mcap or .db3 file. Name a bag or a CSV file.' },
    ]);
  }
  if (all.includes(METADATA)) {
    const listed = readTextFile(join(folder, METADATA)).match(/[^\s"'/\\]+\.(?:mcap|db3)\b/g) ?? [];
    for (const part of new Set(listed)) {
      if (names.some((name) => name.includes(part))) continue;
      scan.warn({
        file: folder,
        message: `${part} is listed in ${METADATA} but is missing. Its messages show as a gap.`,
      });
    }
  }
  return names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(folder, name));
}

/** `file` is the name that the user knows `path` by. */
async function scanFile(path: string, file: string, scan: Scan): Promise<Format> {
  const head = readStart(path, SNIFF_BYTES);
  const begins = (magic: string): boolean => head.toString('latin1').startsWith(magic);
  const refusal = (message: string): InputError => new InputError([{ file, message }]);
  if (isZstd(head) && path === file) return scanCompressed(file, scan);

  const format = begins('\x89MCAP') ? 'mcap' : begins('SQLite format 3') ? 'db3' : 'csv';
  if (format !== 'csv') {
    const damage = await (format === 'mcap' ? scanMcap(path, scan) : scanDb3(path, scan));
    if (damage) scan.warn({ file, message: `The bag ${damage}. What came before that was read.` });
    return format;
  }
  for (const [magic, remedy] of NOT_LOGS) if (begins(magic)) throw refusal(remedy);
  if (head.length === 0) throw refusal('The file is empty.');
  if (BAG_FILE.test(file) || decodeText(head).includes('\0')) {
    throw refusal('This is not an MCAP file, a .db3 bag or CSV text. Check that it was copied whole.');
  }
  await scanCsv(path, scan);
  return format;
}

/** `ros2 bag record --compression-mode file` compresses each whole file. SQLite can read it only from disk. */
async function scanCompressed(file: string, scan: Scan): Promise<Format> {
  const folder = await mkdtemp(join(tmpdir(), 'furrow-bag-'));
  try {
    const path = join(folder, basename(file));
    const unpack = createZstdDecompress({ finishFlush: constants.ZSTD_e_flush });
    await pipeline(createReadStream(file), unpack, createWriteStream(path)).catch((error: unknown) => {
      throw new InputError([{ file, message: `It cannot be unpacked into ${tmpdir()}: ${messageOf(error)}` }]);
    });
    return await scanFile(path, file, scan);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
