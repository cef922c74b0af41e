/** What the window asks of logs, done on a worker thread. */
import { createHash } from 'node:crypto';
import type { Answer, ImportedLog, StartedReplay } from '../../protocol/logs.ts';
import { asking } from '../logs/log.ts';
import type { Progress } from '../run/progress.ts';
import type { Store } from '../store/store.ts';
import { statInput } from '../text.ts';
import { importLog, type LogImport } from './import.ts';
import { prepareReplay, type LogReplay } from './replay.ts';

/** The run that the same file gave before goes to the bin, unless it has been marked or renamed. */
export function importAgain(store: Store, request: LogImport, progress: Progress): Promise<Answer<ImportedLog>> {
  const { size, mtimeMs } = statInput(request.path);
  const identity = JSON.stringify([request.path, size, mtimeMs, request.options?.namespace]);
  const key = `log.run.${createHash('sha256').update(identity).digest('hex')}`;
  const replace = (imported: ImportedLog): ImportedLog => {
    const earlierId = store.setting(key);
    const earlier = store.list().find(({ id }) => id === earlierId);
    if (earlier && earlier.name === earlier.summary.name && !store.run(earlier.id).isMarked())
      store.remove([earlier.id]);
    store.setSetting(key, imported.runId);
    return imported;
  };
  return asking(importLog(store, request, progress).then(replace));
}

/** Leaves the replay paused at its start, to be finished as a task that can be cancelled. */
export async function beginReplay(store: Store, request: LogReplay): Promise<StartedReplay> {
  const { writer, measuredId, warnings } = await prepareReplay(store, request);
  writer.close('paused');
  return { runId: writer.id, measuredId, warnings };
}
