import type { RunInfo } from '../../../protocol/library.ts';
import { useCommand, useFileHandler } from '../../hooks/commands.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { canContinue } from '../../model/library.ts';

/** The menu bar's and the palette's commands act on the active run. */
export function useRunCommands(run: RunInfo | undefined, edit: (runId: string) => void): void {
  const { runs, bin, launch, compare } = workbench;
  const exists = run !== undefined;
  const canUndo = useWorkbench(() => bin.canUndo);
  const hasBaselines = useSlice('library', (library) => library.runs?.some(({ pinned }) => pinned) ?? false);
  useFileHandler('bundle', (file) => runs.importBundle(file));
  useCommand('file.import', () => runs.chooseBundle());
  useCommand('file.exportBundle', () => runs.export(run!, 'bundle'), exists);
  useCommand('file.exportCsv', () => runs.export(run!, 'csv'), exists);
  useCommand('file.exportCommands', () => runs.exportTable(run!, 'commands'), exists);
  useCommand('file.exportEvents', () => runs.exportTable(run!, 'events'), exists);
  useCommand('file.exportMcap', () => runs.export(run!, 'mcap'), exists);
  useCommand('run.continue', () => launch.continue(run!.id), canContinue(run));
  useCommand('run.label', () => edit(run!.id), exists);
  useCommand('run.pin', () => runs.label(run!, { pinned: !run!.pinned }), exists);
  useCommand('run.duplicate', () => runs.duplicate(run!), exists);
  useCommand('run.verify', () => runs.verify(run!), exists);
  useCommand('run.replayLog', () => workbench.log.replay(run!.id), run?.summary.source === 'log');
  useCommand('run.whatIf', () => compare.tryPolicies(run!.id), exists);
  useCommand('run.baselines', () => compare.checkBaselines(), hasBaselines);
  useCommand('run.delete', () => bin.deleteChosen(), exists);
  useCommand('run.undelete', () => bin.undo(), canUndo);
}
