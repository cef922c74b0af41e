/** Does the long jobs of comparisons and sweeps, so that the service goes on answering the window. */
import type { MessagePort } from 'node:worker_threads';
import { failureOf, type Reply } from '../../protocol/rpc.ts';
import { beginReplay, importAgain } from '../measured/jobs.ts';
import type { Progress } from '../run/progress.ts';
import { finishRun } from '../run/finish.ts';
import { openStore, type Store } from '../store/store.ts';
import { openTrial } from '../studies/hunt/hand-back.ts';
import { findMargin, type MarginSearch } from '../studies/sweep/margin.ts';
import { openVariant, saveInFull } from '../studies/sweep/open.ts';
import { findSweep } from '../studies/sweep/saved-sweeps.ts';
import { writeSweepCsv } from '../studies/sweep/sweep-csv.ts';
import { writeWhole } from '../write-whole.ts';
import { checkBaselines } from '../studies/compare/baselines.ts';
import { writeReport } from '../studies/compare/report.ts';
import { compareSaved, traceSaved, violationInSaved, type CompareRequest } from '../studies/compare/saved.ts';
import { tryPolicies } from '../studies/compare/what-if.ts';

const JOBS = {
  compareSaved,
  traceSaved,
  violationInSaved,
  tryPolicies,
  checkBaselines,
  finishRun,
  importAgain,
  beginReplay,
  openVariant,
  openTrial,
  saveInFull,
  sweepRows: (store: Store, { sweepId, figures }: { sweepId: string; figures?: string[] }) =>
    findSweep(store, sweepId).rows(undefined, figures),
  sweepCsv: (store: Store, { sweepId, path }: { sweepId: string; path: string }) =>
    writeWhole(path, (file) => writeSweepCsv(findSweep(store, sweepId), file)),
  findMargin: (_store: Store, search: MarginSearch, progress: Progress) => findMargin(search, progress),
  report: (store: Store, request: CompareRequest & { path: string }) =>
    writeReport(store, compareSaved(store, request), request.options, request.path),
};
export type Jobs = typeof JOBS;

export interface Job {
  readonly name: keyof Jobs;
  readonly request: unknown;
  readonly storeFile: string;
  /** Progress goes out on it. Any message that comes in aborts the job. */
  readonly port: MessagePort;
}

/** A failure is returned as data, since an InputError would lose its class on the way. */
export default async function doJob({ name, request, storeFile, port }: Job): Promise<Reply> {
  const abort = new AbortController();
  port.on('message', () => abort.abort());
  const progress: Progress = { signal: abort.signal, onProgress: (done, total) => port.postMessage([done, total]) };
  const store = openStore(storeFile);
  try {
    return { result: await JOBS[name](store, request as never, progress) };
  } catch (error) {
    return { failure: failureOf(error) };
  } finally {
    store.close();
    port.close();
  }
}
