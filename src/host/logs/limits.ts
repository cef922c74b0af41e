/** The most that a log may ask for. Each is checked before the memory is spent, and is listed in docs/logs.md. */
import { InputError } from '../../core/errors.ts';

const MB = 2 ** 20;

export const LIMITS = {
  streams: 5000,
  nameCharacters: 1000,
  /** One MCAP record or unpacked chunk. Reading one holds up to three copies. */
  chunkBytes: 64 * MB,
  /** All of an MCAP file's schemas and channels, which are held to its end. */
  definitionBytes: 32 * MB,
  /** A message or schema that is decoded. Larger ones, such as images, are only counted. */
  decodedBytes: 64 * 1024,
  metadataBytes: 4 * MB,
  /** A file compressed whole may unpack to this many times its size, and always to `chunkBytes`. */
  unpackRatio: 1000,
  rowBytes: 4 * MB,
  columns: 50_000,
  /** Twenty hours at 50 Hz. A run's setup holds the times that a stream lends, so any later ones are left off. */
  lentTimes: 3_600_000,
} as const;

/** As in "The log has more than 5,000 streams, which is the limit." */
export function pastLimit(file: string, what: string, remedy: string, line?: number): InputError {
  return new InputError([{ file, line, message: `${what}, which is the limit. ${remedy}` }]);
}

export function inMegabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}
