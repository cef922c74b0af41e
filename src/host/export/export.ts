import { existsSync, realpathSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import type { ExportFormat } from '../../protocol/library.ts';
import type { Progress } from '../run/progress.ts';
import { checkNotDeleted } from '../store/run-rows.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { CsvSelection } from './csv.ts';
import { writeWhole } from '../write-whole.ts';

export interface ExportRequest extends CsvSelection {
  readonly format: ExportFormat;
  readonly path: string;
  /** For MCAP: where the vehicle's topics go, in place of the real vehicle's /vehicle. */
  readonly namespace?: string;
}

/** Each format's code is loaded only when it is asked for. */
export async function exportRun(run: SavedRun, request: ExportRequest, progress: Progress = {}): Promise<void> {
  const { format, path, namespace, ...selection } = request;
  if (format !== 'csv' && Object.values(selection).some((value) => value !== undefined)) {
    throw new InputError(`Only CSV takes a range or a choice of channels. The ${format} format holds the whole run.`);
  }
  if (format !== 'mcap' && namespace !== undefined) throw new InputError('Only MCAP takes a namespace.');
  if (existsSync(path) && isLogOf(run, path))
    throw new InputError([{ file: path, message: 'This is the log that the run was made from. Choose another name.' }]);
  await writeWhole(path, async (file) => {
    if (format === 'csv') await (await import('./csv.ts')).exportCsv(run, file, selection, progress);
    else if (format === 'mcap') await (await import('./mcap.ts')).exportMcap(run, file, progress, namespace);
    else await (await import('./bundle-writer.ts')).exportBundle(run, file, progress);
    checkNotDeleted(run.db, run.number);
  });
}

function isLogOf(run: SavedRun, path: string): boolean {
  const { file } = run.setup().scenario.controller;
  return file !== undefined && existsSync(file) && realpathSync(file) === realpathSync(path);
}
