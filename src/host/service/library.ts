import type { Bookmark } from '../../protocol/library.ts';
import { exportRun } from '../export/export.ts';
import { checkStep } from '../run/replay.ts';
import { SALVAGE, StoreError } from '../store/store-error.ts';
import type { Feature, ServiceContext } from './feature.ts';

/** How often to look for other processes' changes, and for dead writers. */
const POLL_MS = 500;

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

  /** A store that cannot be read fails the user's next call too, and is explained there. */
  function poll(): void {
    try {
      announce();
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
      'library.bin': () => store.bin(),
      'library.emptyBin': ({ runIds }) => {
        if (changing(() => store.emptyBin(runIds))) return;
        throw new StoreError(`The runs are gone, but the store is damaged, so not all their space is free. ${SALVAGE}`);
      },
      'library.export': ({ runId, file, ...request }) =>
        exportRun(store.run(runId), { ...request, path: files.toWrite(file).path }),
      'library.import': async ({ file }) => {
        const { receiveBundle } = await import('../export/bundle-reader.ts');
        const { id, remark } = await receiveBundle(files.toRead(file).path, () => store);
        return changing(() => ({ run: store.run(id).info(), remark }));
      },
      'bookmarks.list': ({ runId }) => store.run(runId).bookmarks(),
      'bookmarks.set': ({ runId, step, note }) => setBookmark(runId, step, note),
      'bookmarks.remove': ({ runId, step }) => setBookmark(runId, step, null),
      'settings.get': ({ key }) => store.setting(key),
      'settings.set': ({ key, value }) => store.setSetting(key, value),
    },
    close: () => clearInterval(timer),
  };
}
