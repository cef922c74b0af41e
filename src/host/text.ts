/** Text files as editors, spreadsheets and shells really save them. */
import { isUtf8 } from 'node:buffer';
import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync, type Stats } from 'node:fs';
import { InputError, messageOf } from '../core/errors.ts';

const DEFAULT_MAX_BYTES = 64 * 2 ** 20;
const SNIFF_BYTES = 4096;

/** The whole of a file. A missing file, a folder or one larger than `maxBytes` is an InputError. */
export function readTextFile(path: string, { maxBytes = DEFAULT_MAX_BYTES }: { maxBytes?: number } = {}): string {
  return decodeText(readBytes(path, maxBytes));
}

/** As `readTextFile`, but not yet decoded. */
export function readBytes(path: string, maxBytes: number): Buffer {
  const stats = checkIsFile(path);
  if (stats.size > maxBytes) {
    const message = `The file has ${megabytes(stats.size)}, and the limit is ${megabytes(maxBytes)}. Check that it is the right file.`;
    throw new InputError([{ file: path, message }]);
  }
  try {
    return readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Decodes UTF-8, UTF-16 with or without a byte order mark, or else Windows-1252. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(sniffUtf16(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252')).decode(bytes);
}

/** A file of any size, in pieces. The first piece decides the encoding. */
export async function* streamTextFile(path: string, onRead?: (share: number) => void): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    const [{ size }, file] = [statSync(path), createReadStream(path)];
    for await (const piece of file as AsyncIterable<Buffer>) {
      onRead?.(Math.min(1, file.bytesRead / size));
      decoder ??= new TextDecoder(sniffUtf16(piece) ?? (beginsAsUtf8(piece) ? 'utf-8' : 'windows-1252'));
      yield decoder.decode(piece, { stream: true });
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  if (decoder) yield decoder.decode();
}

/** The first bytes of a regular file, which tell its format. */
export function readStart(path: string, length: number): Buffer {
  checkIsFile(path);
  let descriptor: number | undefined;
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync((descriptor = openSync(path, 'r')), bytes));
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** `statSync`, failing with an InputError. */
export function statInput(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** The file system's refusal to read `path`, with its remedy. */
export function unreadable(path: string, error: unknown): InputError {
  const { code } = error as NodeJS.ErrnoException;
  const message =
    code === 'ENOENT' || code === 'ENOTDIR'
      ? 'There is no such file. Check the path.'
      : code === 'EACCES' || code === 'EPERM'
        ? 'The file may not be read. Check its permissions.'
        : `The file cannot be read: ${messageOf(error)}`;
  return new InputError([{ file: path, message }]);
}

function checkIsFile(path: string): Stats {
  const stats = statInput(path);
  if (stats.isFile()) return stats;
  const message = stats.isDirectory() ? 'This is a folder. Name a file inside it.' : 'This is not a regular file.';
  throw new InputError([{ file: path, message }]);
}

/** Without a mark, UTF-16 shows itself by the zero high byte of every ASCII character. */
function sniffUtf16(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const length = Math.min(bytes.length, SNIFF_BYTES);
  const zeros = [0, 0];
  for (let i = 0; i < length; i++) if (bytes[i] === 0) zeros[i % 2]++;
  const [even, odd] = zeros;
  if (odd > length / 4 && even < odd / 8) return 'utf-16le';
  if (even > length / 4 && odd < even / 8) return 'utf-16be';
  return undefined;
}

/** A piece may end in the middle of a character, which takes at most four bytes. */
function beginsAsUtf8(piece: Uint8Array): boolean {
  return [0, 1, 2, 3].some(
    (cut) => (cut === 0 || piece.length > SNIFF_BYTES) && isUtf8(piece.subarray(0, piece.length - cut)),
  );
}

function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(3))} MB`;
}
