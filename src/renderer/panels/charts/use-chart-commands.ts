import { useCommand, useFileHandler } from '../../hooks/commands.ts';
import { useActiveRunId } from '../../hooks/runs.ts';
import { workbench } from '../../hooks/workbench.ts';
import { clamp, zoomRange } from '../../model/range.ts';

const KEY_ZOOM = 2;
/** The share of the visible range that a key pans by. */
const KEY_PAN = 0.25;

const { view, charts } = workbench;

export function useChartCommands(): void {
  const hasRun = useActiveRunId() !== null;
  useCommand('view.zoomIn', () => zoomOnCursor(1 / KEY_ZOOM), hasRun);
  useCommand('view.zoomOut', () => zoomOnCursor(KEY_ZOOM), hasRun);
  useCommand('view.panEarlier', () => panBy(-KEY_PAN), hasRun);
  useCommand('view.panLater', () => panBy(KEY_PAN), hasRun);
  useCommand('view.fit', () => view.setRange(null), hasRun);
  useCommand('view.follow', () => view.toggleFollow());
  useCommand('view.selectFrom', selectFromCursor, hasRun);
  useCommand('view.selectTo', selectToCursor, hasRun);
  useCommand(
    'view.secondCursor',
    () => charts.setSecondCursor(charts.state.second === view.cursor ? null : view.cursor),
    hasRun,
  );
  useCommand('view.deriveSignal', () => charts.openDialog({ kind: 'derive' }), hasRun);
  useCommand('file.saveFigure', () => charts.openDialog({ kind: 'figure' }), hasRun);
  useFileHandler('layout', (file) => charts.openFile(file));
  useCommand('file.exportRange', () => workbench.runs.exportRange(), hasRun);
}

/** It keeps the selection's other end, unless that lies on the wrong side of the cursor. */
function selectFromCursor(): void {
  const { selection } = view.state;
  view.select({ from: view.cursor, to: selection && selection.to >= view.cursor ? selection.to : view.head });
}

function selectToCursor(): void {
  const { selection } = view.state;
  view.select({ from: selection && selection.from <= view.cursor ? selection.from : 0, to: view.cursor });
}

function panBy(share: number): void {
  const { from, to } = view.range;
  view.panTo(from + share * (to - from));
}

function zoomOnCursor(factor: number): void {
  const { range, cursor, extent } = view;
  const anchor = clamp(cursor, range.from, range.to) === cursor ? cursor : (range.from + range.to) / 2;
  view.setRange(zoomRange(range, factor, anchor, extent));
}
