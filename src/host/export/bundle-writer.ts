import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { KEYFRAME_STEPS } from '../../core/run/batch.ts';
import type { Progress } from '../run/progress.ts';
import { pack } from '../store/packing.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { toText } from '../store/serialize.ts';
import { CHUNK_ROWS, TABLE_NAMES } from '../store/table.ts';
import { BUNDLE_FORMAT, BUNDLE_NAME, LIST_ITEMS, type BundleRecord } from './bundle-format.ts';
import { withoutPaths } from './foreign.ts';

/** Writes one file that holds all of a run. One that is still running is written as it is now, as interrupted. */
export async function exportBundle(run: SavedRun, file: string, { signal, onProgress }: Progress = {}): Promise<void> {
  function* lines(): Generator<string> {
    yield `${JSON.stringify({ bundle: BUNDLE_NAME, format: BUNDLE_FORMAT })}\n`;
    for (const record of recordsOf(run, onProgress)) yield `${toText(record)}\n`;
  }
  await pipeline(lines(), createGzip({ level: 1, chunkSize: 2 ** 20 }), createWriteStream(file), { signal });
}

function* recordsOf(run: SavedRun, onProgress: Progress['onProgress']): Generator<BundleRecord> {
  const { info, channels, tables, lengths, events, inputs } = run.db.reading(() => ({
    info: run.info(),
    channels: run.channels,
    tables: { ...run.tables },
    lengths: TABLE_NAMES.map((name) => run.tables[name].length()),
    events: run.events(),
    inputs: run.inputs(),
  }));
  const { id, notes, tags, createdAt, runtime, parent, totalSteps, summary } = info;
  yield {
    kind: 'run',
    ...{ id, notes, tags: [...tags], createdAt, runtime, parent, totalSteps, summary },
    ...{ channels, setup: withoutPaths(run.setup()), source: run.inheritedSource(), bookmarks: run.bookmarks() },
  };
  for (let at = 0; at < inputs.length; at += LIST_ITEMS)
    yield { kind: 'inputs', inputs: inputs.slice(at, at + LIST_ITEMS) };
  for (let at = 0; at < events.length; at += LIST_ITEMS)
    yield { kind: 'events', events: events.slice(at, at + LIST_ITEMS) };

  for (const [index, table] of TABLE_NAMES.entries()) {
    for (let first = 0; first < lengths[index]; first += CHUNK_ROWS) {
      const rows = Math.min(CHUNK_ROWS, lengths[index] - first);
      yield { kind: 'rows', table, rows, block: new Uint8Array(pack(tables[table].columns(first, rows))) };
      if (table === 'channels') onProgress?.(first + rows, lengths[index]);
    }
  }
  for (let step = 0; step < lengths[TABLE_NAMES.indexOf('channels')]; step += KEYFRAME_STEPS) {
    const keyframe = run.keyframes.changes(step);
    if (keyframe) yield { kind: 'keyframe', keyframe };
  }
  for (const { turns } of run.transcript.pieces()) yield { kind: 'turns', turns };
  yield { kind: 'end' };
}
