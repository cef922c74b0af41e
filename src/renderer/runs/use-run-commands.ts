import type { RunInfo } from '../../protocol/library.ts';
import { useFileHandler } from '../commands/files.ts';
import { useCommand } from '../commands/registry.ts';
import { checkBaselines, tryPolicies } from '../compare/actions.ts';
import { continueRun } from '../state/launch.ts';
import * as actions from './actions.ts';

/** The menu bar's and the palette's commands act on the active run. */
export function useRunCommands(run: RunInfo | undefined, edit: (runId: string) => void): void {
  const exists = run !== undefined;
  useFileHandler('bundle', actions.importBundle);
  useCommand('file.import', actions.chooseBundle);
  useCommand('file.exportBundle', () => actions.exportRun(run!, 'bundle'), exists);
  useCommand('file.exportCsv', () => actions.exportRun(run!, 'csv'), exists);
  useCommand('file.exportMcap', () => actions.exportRun(run!, 'mcap'), exists);
  useCommand('run.continue', () => continueRun(run!.id), run?.summary.status === 'interrupted');
  useCommand('run.label', () => edit(run!.id), exists);
  useCommand('run.pin', () => actions.setPinned(run!, !run!.pinned), exists);
  useCommand('run.duplicate', () => actions.duplicateRun(run!), exists);
  useCommand('run.verify', () => actions.verifyRun(run!), exists);
  useCommand('run.whatIf', () => tryPolicies(run!.id), exists);
  useCommand('run.baselines', checkBaselines);
  useCommand('run.delete', () => actions.deleteRuns([run!]), exists);
}
