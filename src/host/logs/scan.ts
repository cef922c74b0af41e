/** Finds out what kind of log a path names, and reads it. Contents decide the format, not the file's ending. */
import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createZstdDecompress } from 'node:zlib';
import { InputError, messageOf } from '../../core/errors.ts';
import { plural } from '../../core/wording.ts';
import type { LogInspection } from '../../protocol/logs.ts';
import { withScratchFiles } from '../leftovers.ts';
import { decodeText, readStart, statInput } from '../text.ts';
import { BAG_FILE, bagFiles, bagFolderOf } from './bag-folder.ts';
import { scanCsv } from './csv.ts';
import { scanDb3 } from './db3.ts';
import { isZstd } from './decoder.ts';
import { inMegabytes, LIMITS, pastLimit } from './limits.ts';
import { INSPECT_OPTIONS, type Scan } from './log.ts';
import { scanMcap } from './mcap.ts';

/** What was read, and for CSV how. */
export type LogSource = Pick<LogInspection, 'format' | 'files' | 'table'>;
type Kind = Omit<LogSource, 'files'>;

const SNIFF_BYTES = 512;
const CSV_OPTIONS = [...INSPECT_OPTIONS, 'steeringUnit', 'pedalUnit'] as const;

/** Files that people take for logs, by their first bytes, and what to do with each. */
const NOT_LOGS = [
  ['#ROSBAG V', 'This is a ROS 1 bag. Convert it to ROS 2 first, for example with rosbags-convert.'],
  ['PK\x03\x04', 'This is a spreadsheet or a zip archive. Save it as CSV, or unpack it.'],
  ['\xd0\xcf\x11\xe0', 'This is a spreadsheet. Save it as CSV.'],
  ['\x1f\x8b', 'This file is compressed with gzip. Unpack it first.'],
] as const;

/** Reads a CSV file, a bag file, a bag folder, or the folder of a metadata.yaml. */
export async function scanLog(path: string, unlimited: Scan): Promise<LogSource> {
  const scan = limitStreams(path, unlimited);
  const folder = bagFolderOf(path);
  const files = folder === undefined ? [path] : await bagFiles(folder, scan.warn);
  let kind: Kind = { format: 'mcap', table: null };
  for (const [index, file] of files.entries()) {
    const onRead = (share: number): void => scan.onRead?.((index + share) / files.length);
    // A recorder that is killed just after a split leaves an empty last file.
    if (folder !== undefined && statInput(file).size === 0)
      scan.warn({ file, message: 'This part of the bag is empty.' });
    else kind = await scanFile(file, file, { ...scan, onRead });
  }
  const idle = kind.table ? [] : CSV_OPTIONS.filter((option) => scan.options[option] !== undefined);
  if (idle.length > 0)
    scan.warn({ file: path, message: `This is a bag, so these options for CSV have no effect: ${idle.join(', ')}.` });
  return { ...kind, files };
}

function limitStreams(path: string, scan: Scan): Scan {
  const names = new Set<string>();
  return {
    ...scan,
    listen(stream) {
      if (Math.max(stream.name.length, stream.type?.length ?? 0) > LIMITS.nameCharacters) {
        const what = `A stream's name or type has more than ${plural(LIMITS.nameCharacters, 'character')}`;
        throw pastLimit(path, what, 'Check that it is the right file.');
      }
      if (names.add(stream.name).size <= LIMITS.streams) return scan.listen(stream);
      const remedy = 'Keep only those that you need. For CSV, check the stream column, which may be "none".';
      throw pastLimit(path, `The log has more than ${plural(LIMITS.streams, 'stream')}`, remedy);
    },
  };
}

/** `file` is the name that the user knows `path` by. */
async function scanFile(path: string, file: string, scan: Scan): Promise<Kind> {
  const head = readStart(path, SNIFF_BYTES);
  const begins = (magic: string): boolean => head.toString('latin1').startsWith(magic);
  const refusal = (message: string): InputError => new InputError([{ file, message }]);
  if (isZstd(head) && path === file) return scanCompressed(file, scan);

  const format = begins('\x89MCAP') ? 'mcap' : begins('SQLite format 3') ? 'db3' : 'csv';
  if (format !== 'csv') {
    const damage = await (format === 'mcap' ? scanMcap : scanDb3)(path, file, scan);
    if (damage) scan.warn({ file, message: `The bag ${damage}. What came before that was read.` });
    return { format, table: null };
  }
  for (const [magic, remedy] of NOT_LOGS) if (begins(magic)) throw refusal(remedy);
  if (head.length === 0) throw refusal('The file is empty.');
  if (BAG_FILE.test(file) || decodeText(head).includes('\0')) {
    throw refusal('This is not an MCAP file, a .db3 bag or CSV text. Check that it was copied whole.');
  }
  return { format, table: await scanCsv(path, file, scan) };
}

/** `ros2 bag record --compression-mode file` compresses each whole file. SQLite can read it only from disk. */
async function scanCompressed(file: string, scan: Scan): Promise<Kind> {
  const path = join(tmpdir(), `furrow-bag-${randomUUID()}`);
  return withScratchFiles([path], async () => {
    const unpack = createZstdDecompress({ finishFlush: constants.ZSTD_e_flush, chunkSize: 2 ** 20 });
    const unpacked = createWriteStream(path, { flags: 'wx', mode: 0o600 });
    await pipeline(createReadStream(file), unpack, limitUnpacked(file), unpacked).catch((error: unknown) => {
      if (error instanceof InputError) throw error;
      throw new InputError([{ file, message: `It cannot be unpacked into ${tmpdir()}: ${messageOf(error)}` }]);
    });
    return scanFile(path, file, scan);
  });
}

function limitUnpacked(file: string): (pieces: AsyncIterable<Buffer>) => AsyncGenerator<Buffer> {
  const limit = Math.max(LIMITS.chunkBytes, LIMITS.unpackRatio * statInput(file).size);
  return async function* (pieces) {
    let size = 0;
    for await (const piece of pieces) {
      if ((size += piece.length) <= limit) yield piece;
      else
        throw pastLimit(
          file,
          `For its size, the file may unpack to ${inMegabytes(limit)}`,
          'If you trust it, unpack it with "zstd -d".',
        );
    }
  };
}
