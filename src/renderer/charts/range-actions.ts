/** What both the mouse and the keys do to the charts' range. */
import { showPanel } from '../state/layout.ts';
import type { StepRange } from '../state/range.ts';
import { rangeNow, setRange, useView } from '../state/view.ts';
import { isPlaying } from '../transport/transport.ts';

/** Selects a range, and shows its statistics. */
export function select(selection: StepRange): void {
  useView.setState({ selection });
  showPanel('statistics', 'events');
}

export function panTo(from: number): void {
  const range = rangeNow();
  if (Math.round(from) === range.from || !useView.getState().zoom) return;
  // Following a moving cursor would undo the pan at once.
  if (isPlaying()) useView.setState({ follow: false });
  setRange({ from, to: from + range.to - range.from });
}
