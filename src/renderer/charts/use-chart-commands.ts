import { useCommand } from '../commands/registry.ts';
import { call } from '../service/call.ts';
import { saveWith } from '../service/save.ts';
import { showPanel } from '../state/layout.ts';
import { clamp, rangeBetween, zoomRange, type StepRange } from '../state/range.ts';
import { headOf, useLibrary } from '../state/runs.ts';
import { cursorNow, extentNow, rangeNow, revealCursor, setRange, useActiveRunId, useView } from '../state/view.ts';

const KEY_ZOOM = 2;

export function useChartCommands(): void {
  const runId = useActiveRunId();
  const hasRun = runId !== null;
  useCommand('view.zoomIn', () => zoomOnCursor(1 / KEY_ZOOM), hasRun);
  useCommand('view.zoomOut', () => zoomOnCursor(KEY_ZOOM), hasRun);
  useCommand('view.fit', () => setRange(null), hasRun);
  useCommand('view.follow', () => {
    useView.setState(({ follow }) => ({ follow: !follow }));
    if (useView.getState().follow) revealCursor();
  });
  useCommand(
    'view.selectFrom',
    () => select(rangeBetween(cursorNow(), useView.getState().selection?.to ?? headOf(runId))),
    hasRun,
  );
  useCommand('view.selectTo', () => select(rangeBetween(useView.getState().selection?.from ?? 0, cursorNow())), hasRun);
  useCommand('file.exportRange', () => exportRange(runId!), hasRun);
}

/** Selects a range, and shows its statistics. */
export function select(selection: StepRange): void {
  useView.setState({ selection });
  showPanel('statistics', 'events');
}

function zoomOnCursor(factor: number): void {
  const range = rangeNow();
  const cursor = cursorNow();
  const anchor = clamp(cursor, range.from, range.to) === cursor ? cursor : (range.from + range.to) / 2;
  setRange(zoomRange(range, factor, anchor, extentNow()));
}

/** Every channel at full rate, over the selection, or else over what is in sight. */
async function exportRange(runId: string): Promise<void> {
  const range = useView.getState().selection ?? rangeNow();
  const [from, to] = [range.from, range.to].map((step) => Math.min(step, headOf(runId)));
  const { name, number } = useLibrary.getState().byId.get(runId)!;
  await saveWith('csv', `${name} ${number}, steps ${from}-${to}.csv`, (file) =>
    call('library.export', { runId, format: 'csv', file: file.token, from, to }),
  );
}
