import { useCommand } from '../commands/registry.ts';
import { call } from '../service/call.ts';
import { saveWith } from '../service/save.ts';
import { clamp, zoomRange } from '../state/range.ts';
import { headOf, useLibrary } from '../state/runs.ts';
import { cursorNow, extentNow, rangeNow, revealCursor, setRange, useActiveRunId, useView } from '../state/view.ts';
import { panTo, select } from './range-actions.ts';

const KEY_ZOOM = 2;
/** The share of the visible range that a key pans by. */
const KEY_PAN = 0.25;

export function useChartCommands(): void {
  const runId = useActiveRunId();
  const hasRun = runId !== null;
  useCommand('view.zoomIn', () => zoomOnCursor(1 / KEY_ZOOM), hasRun);
  useCommand('view.zoomOut', () => zoomOnCursor(KEY_ZOOM), hasRun);
  useCommand('view.panEarlier', () => panBy(-KEY_PAN), hasRun);
  useCommand('view.panLater', () => panBy(KEY_PAN), hasRun);
  useCommand('view.fit', () => setRange(null), hasRun);
  useCommand('view.follow', () => {
    useView.setState(({ follow }) => ({ follow: !follow }));
    if (useView.getState().follow) revealCursor();
  });
  useCommand('view.selectFrom', selectFromCursor, hasRun);
  useCommand('view.selectTo', selectToCursor, hasRun);
  useCommand('file.exportRange', () => exportRange(runId!), hasRun);
}

/** It keeps the selection's other end, unless that lies on the wrong side of the cursor. */
function selectFromCursor(): void {
  const { runId, selection } = useView.getState();
  const from = cursorNow();
  select({ from, to: selection && selection.to >= from ? selection.to : headOf(runId) });
}

function selectToCursor(): void {
  const { selection } = useView.getState();
  const to = cursorNow();
  select({ from: selection && selection.from <= to ? selection.from : 0, to });
}

function panBy(share: number): void {
  const { from, to } = rangeNow();
  panTo(from + share * (to - from));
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
