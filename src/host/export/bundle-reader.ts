import { createReadStream } from 'node:fs';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import type { Progress } from '../run/progress.ts';
import { Block } from '../store/packing.ts';
import type { Portion, RunWriter } from '../store/run-writer.ts';
import { fromText } from '../store/serialize.ts';
import type { Store } from '../store/store.ts';
import { channelShape, interleave, SHAPES, type Shape } from '../store/table.ts';
import { statInput, unreadable } from '../text.ts';
import { checkRecord, JSON_LIMITS, recordsOfJson } from './bounded-json.ts';
import { mergeLabels } from './bundle-labels.ts';
import { BUNDLE_FORMAT, bundleHeader, bundleRecord, type BundleRecord } from './bundle-format.ts';

const GIB = 2 ** 30;

/** A saved hour is about a tenth of a GiB, and a scenario lasts at most a day. */
const MAX_FILE_BYTES = 4 * GIB;
const MAX_UNPACKED_BYTES = 8 * GIB;
/** Samples hardly compress, but a flat elevation grid or a long rest does. */
const FREELY_UNPACKED_BYTES = (3 * GIB) / 8;
const MAX_UNPACK_RATIO = 20;
/** The longest line is the one that holds the elevation grid. */
const MAX_LINE_BYTES = GIB / 4;
const USUAL_LINE_BYTES = 4 * 2 ** 20;
const MAX_HEADER_BYTES = 1000;

const NEWLINE = 0x0a;
const NOT_A_BUNDLE = 'This is not a Furrow bundle. "furrow export ID --format bundle" makes one.';
const TOO_LARGE =
  'The bundle is too large. It may unpack to 384 MiB and 20 times its size, up to 8 GiB, and one record of it to 256 MiB.';

type Description = BundleRecord & { kind: 'run' };

/**
 * Adds a bundle's run to the store, and returns its id. The whole file is checked before the store is opened or
 * changed. The run keeps its id, unless the store already has it.
 */
export async function importBundle(path: string, store: () => Store, progress: Progress = {}): Promise<string> {
  await checkBundle(path, progress);
  return addRun(path, store, progress);
}

export interface Received {
  readonly id: string;
  /** What was done, where that was not simply to add the run. */
  readonly remark: string | null;
}

/** As `importBundle`, but a run that the store already has is not added twice. It gains the bundle's labels. */
export async function receiveBundle(path: string, store: () => Store, progress: Progress = {}): Promise<Received> {
  const sent = await checkBundle(path, progress);
  const binned = store().bin();
  const known = [...store().list(), ...binned];
  const namesake = known.find(({ id }) => id === sent.id);
  // Its id is no guide, as it gets a new one where a shorter version of it has the old.
  const twin = [namesake, ...known].find(
    (run) =>
      run?.createdAt === sent.createdAt &&
      run.summary.steps === sent.summary.steps &&
      run.summary.stateHash === sent.summary.stateHash,
  );
  if (!twin) {
    const id = await addRun(path, store, progress);
    const beside = namesake && `It differs from run #${namesake.number}, which has its id, so it was added`;
    return { id, remark: beside ? `${beside} as #${store().run(id).number}.` : null };
  }
  const { id, number } = twin;
  const wasBinned = binned.some((run) => run.id === id);
  const merged = store().db.transaction(() => {
    if (wasBinned) store().restore([id]);
    return mergeLabels(store().run(id), sent);
  });
  return { id, remark: `Run #${number} was ${wasBinned ? 'in the bin, and is restored' : 'here already'}. ${merged}` };
}

/** Reads the whole file, and keeps nothing but the run's description. */
async function checkBundle(path: string, { signal, onProgress }: Progress): Promise<Description> {
  const stats = statInput(path);
  if (!stats.isFile()) throw refusal(path, NOT_A_BUNDLE);
  if (stats.size > MAX_FILE_BYTES) throw refusal(path, `The file is too large. A bundle has at most 4 GiB.`);
  let description: Description | undefined;
  for await (const part of readBundle(path, (bytes) => onProgress?.(bytes, 2 * stats.size))) {
    signal?.throwIfAborted();
    if (!('kind' in part)) continue;
    description = part;
    await weigh(path, signal);
  }
  return description!;
}

/** Unpacking is quick beside parsing, so a bundle that is too large is found out before its contents are looked at. */
async function weigh(path: string, signal: AbortSignal | undefined): Promise<void> {
  const pieces = unpack(path);
  try {
    while (!(await pieces.next()).done) signal?.throwIfAborted();
  } finally {
    await pieces.return(undefined);
  }
}

async function addRun(path: string, store: () => Store, { signal, onProgress }: Progress): Promise<string> {
  const { size } = statInput(path);
  let writer: RunWriter | undefined;
  try {
    // An earlier try may have been killed, and its half of the run would hold the id.
    store().tidy();
    for await (const part of readBundle(path, (bytes) => onProgress?.(size + bytes, 2 * size))) {
      signal?.throwIfAborted();
      if ('kind' in part) writer = createRun(store(), part);
      else writer?.write(part);
    }
    // Once the writer lets go, a run that is still hidden may be purged.
    store().restore([writer!.id]);
  } finally {
    writer?.close();
    store().tidy();
  }
  return writer!.id;
}

/** The run is hidden until it is whole. */
function createRun(store: Store, description: Description): RunWriter {
  const { notes, tags, bookmarks, summary } = description;
  return store.create(
    { ...description, hidden: true },
    {
      write: (writer) => {
        writer.write({ summary });
        writer.run.edit({ notes, tags });
        for (const { step, note } of bookmarks) writer.run.setBookmark(step, note);
      },
    },
  );
}

/** Yields the run's description, and then its contents. */
async function* readBundle(path: string, onRead: (bytes: number) => void): AsyncGenerator<Description | Portion> {
  const damage = (what: string): InputError => refusal(path, `The bundle is damaged: ${what}. Ask for a new copy.`);
  let run: Description | undefined;
  let [number, steps, ended] = [0, -1, false];
  for await (const line of readLines(path, onRead)) {
    number++;
    if (!recordsOfJson(line)) throw refusal(path, `The bundle is too large, at record ${number}. ${JSON_LIMITS}`);
    if (number === 1) {
      checkHeader(path, line);
      continue;
    }
    const record = parseRecord(line, (what) => damage(`record ${number} ${what}`));
    if (ended || (record.kind === 'run') !== (number === 2)) throw damage(`record ${number} is out of place`);
    if (record.kind === 'run') yield (run = record);
    else if (record.kind === 'end') ended = true;
    else if (record.kind === 'rows') {
      if (record.table === 'channels') steps += record.rows;
      const shape = record.table === 'channels' ? channelShape(run!.channels) : SHAPES[record.table];
      yield { rows: { [record.table]: unpackRows(record, shape, () => damage(`record ${number} has bad samples`)) } };
      if (steps > run!.summary.steps) throw damage('it has more steps than its summary says');
    } else {
      const { kind, ...portion } = record;
      yield portion;
    }
  }
  if (number === 0) throw refusal(path, NOT_A_BUNDLE);
  if (!run || !ended) throw damage('its end is missing');
  // A run that was killed before its first batch has one row fewer than its summary says.
  if (steps !== run.summary.steps && steps !== run.summary.steps - 1) throw damage('some of its steps are missing');
}

function checkHeader(path: string, line: Buffer): void {
  const format = bundleHeader.safeParse(parseJson(line)).data?.format;
  if (format === undefined) throw refusal(path, NOT_A_BUNDLE);
  if (format <= BUNDLE_FORMAT) return;
  throw refusal(path, `The bundle has format ${format}, and this version reads up to ${BUNDLE_FORMAT}. Update Furrow.`);
}

function parseRecord(line: Buffer, damage: (what: string) => InputError): BundleRecord {
  const checked = checkRecord(bundleRecord, parseJson(line));
  if ('data' in checked) return checked.data;
  const { path } = checked;
  throw damage(path.length > 0 ? `has a bad ${z.core.toDotPath(path)}` : 'cannot be read');
}

function parseJson(line: Buffer): unknown {
  try {
    return fromText(line.toString());
  } catch {
    return undefined;
  }
}

function unpackRows(
  record: BundleRecord & { kind: 'rows' },
  shape: Shape,
  damage: () => InputError,
): Float32Array | Float64Array {
  try {
    const block = new Block(record.block);
    if (block.width !== shape.width) throw damage();
    const columns = Array.from({ length: shape.width }, () => new shape.Values(record.rows));
    columns.forEach((column, index) => block.unpack(index, 0, column));
    return interleave(columns, shape);
  } catch {
    throw damage();
  }
}

/** Each line is valid until the next. */
async function* readLines(path: string, onRead: (bytes: number) => void): AsyncGenerator<Buffer> {
  let line = Buffer.allocUnsafe(USUAL_LINE_BYTES);
  let [length, isHeader] = [0, true];
  const add = (piece: Buffer): void => {
    if (length + piece.length > MAX_LINE_BYTES) throw refusal(path, TOO_LARGE);
    if (length + piece.length > line.length) {
      // The system gives memory only as it is written to, and growing by steps would hold a long line twice.
      const longest = Buffer.allocUnsafe(MAX_LINE_BYTES);
      line.copy(longest);
      line = longest;
    }
    length += piece.copy(line, length);
  };
  for await (let piece of unpack(path, onRead)) {
    for (let end; (end = piece.indexOf(NEWLINE)) >= 0; piece = piece.subarray(end + 1)) {
      add(piece.subarray(0, end));
      yield line.subarray(0, length);
      [length, isHeader] = [0, false];
    }
    add(piece);
    if (isHeader && length > MAX_HEADER_BYTES) throw refusal(path, NOT_A_BUNDLE);
  }
}

/** The file's text, in pieces. Gzip's own checksum, at the end, covers every byte. */
async function* unpack(path: string, onRead?: (bytes: number) => void): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: 2 ** 20 });
  const text = file.pipe(createGunzip({ chunkSize: 2 ** 20 }));
  file.on('error', (error) => text.destroy(unreadable(path, error)));
  let total = 0;
  try {
    for await (const piece of text as AsyncIterable<Buffer>) {
      const limit = Math.min(MAX_UNPACKED_BYTES, FREELY_UNPACKED_BYTES + MAX_UNPACK_RATIO * text.bytesWritten);
      if ((total += piece.length) > limit) throw refusal(path, TOO_LARGE);
      yield piece;
      onRead?.(file.bytesRead);
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    const notGzip = /incorrect header check/.test(String(error)) || file.bytesRead === 0;
    throw refusal(path, notGzip ? NOT_A_BUNDLE : 'The bundle is damaged or cut short. Ask for a new copy.');
  } finally {
    file.destroy();
  }
}

function refusal(file: string, message: string): InputError {
  return new InputError([{ file, message }]);
}
