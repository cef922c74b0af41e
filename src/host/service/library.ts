import { UNDO_DELETE_S, type Bookmark } from '../../protocol/library.ts';
import { exportRun } from '../export/export.ts';
import { checkStep } from '../run/replay.ts';
import type { Feature, ServiceContext } from './feature.ts';

/** How often to look for other processes' changes, dead writers, and deletions that can no longer be undone. */
const POLL_MS = 500;

/** The window's last chance to undo is still on its way when its own timer runs out. */
const UNDO_GRACE_S = 2;

export function libraryFeature({ store, files, notify }: ServiceContext): Feature {
  let fingerprint = store.fingerprint();
  let lastFailure = '';

  function announce(): void {
    const before = fingerprint;
    fingerprint = store.fingerprint();
    if (fingerprint !== before) notify('library', null);
  }

  function changing<Result>(work: () => Result): Result {
    const result = work();
    announce();
    return result;
  }

  function setBookmark(runId: string, step: number, note: string | null): Bookmark[] {
    const run = store.run(runId);
    if (note !== null) checkStep(run, step);
    changing(() => run.setBookmark(step, note));
    return run.bookmarks();
  }

  /** A store that cannot be read or written fails the user's next call too, and is explained there. */
  function poll(): void {
    try {
      announce();
      store.purge(Date.now() - 1000 * (UNDO_DELETE_S + UNDO_GRACE_S));
    } catch (error) {
      if (String(error) !== lastFailure) console.error(error);
      lastFailure = String(error);
    }
  }
  const timer = setInterval(poll, POLL_MS).unref();

  return {
    handlers: {
      'library.list': () => store.list(),
      'library.run': ({ runId }) => store.run(runId).info(),
      'library.edit': ({ runId, labels }) => changing(() => store.edit(runId, labels)),
      'library.delete': ({ runIds }) => changing(() => store.remove(runIds)),
      'library.undelete': ({ runIds }) => changing(() => store.restore(runIds)),
      'library.export': ({ runId, file, ...request }) =>
        exportRun(store.run(runId), { ...request, path: files.toWrite(file).path }),
      'library.import': async ({ file }) => {
        const { findImported, importBundle } = await import('../export/bundle-reader.ts');
        const { path } = files.toRead(file);
        const id = (await findImported(path, store)) ?? (await importBundle(path, () => store));
        return changing(() => store.run(id).info());
      },
      'bookmarks.list': ({ runId }) => store.run(runId).bookmarks(),
      'bookmarks.set': ({ runId, step, note }) => setBookmark(runId, step, note),
      'bookmarks.remove': ({ runId, step }) => setBookmark(runId, step, null),
      'settings.get': ({ key }) => store.setting(key),
      'settings.set': ({ key, value }) => store.setSetting(key, value),
    },
    close: () => {
      clearInterval(timer);
      store.purge();
    },
  };
}
