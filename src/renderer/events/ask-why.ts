/** Which event is being explained. It can be asked for while the Events tab is hidden. */
import { create } from 'zustand';
import type { EventKind, RunEvent } from '../../core/kernel/events.ts';
import { call } from '../service/call.ts';
import { showPanel } from '../state/layout.ts';
import { cursorNow, jumpTo, rangeNow, setRange, useView } from '../state/view.ts';
import { toast } from '../ui/toast.ts';

/** Asking why zooms the charts to this many steps on each side of the event. */
const CONTEXT_STEPS = 60;
const EXPLAINED: EventKind[] = ['timeout', 'hidden-silence'];

/** It is an event of the active run. */
export const useAsked = create((): { event: RunEvent | null } => ({ event: null }));
useView.subscribe((now, before) => now.runId !== before.runId && useAsked.setState({ event: null }));

export function askWhy(event: RunEvent): void {
  useAsked.setState({ event });
  jumpTo(event.step);
  const { from, to } = rangeNow();
  if (to - from > 4 * CONTEXT_STEPS) setRange({ from: event.step - CONTEXT_STEPS, to: event.step + CONTEXT_STEPS });
  showPanel('events', 'events');
  showPanel('commands');
}

/** Explains whichever began nearest to the cursor. */
export async function askWhyHere(runId: string): Promise<void> {
  const cursor = cursorNow();
  const { total: passed } = await call('data.events', { runId, kinds: EXPLAINED, to: cursor, limit: 0 });
  const { events } = await call('data.events', { runId, kinds: EXPLAINED, offset: Math.max(0, passed - 1), limit: 2 });
  const nearest = events.toSorted((a, b) => Math.abs(a.step - cursor) - Math.abs(b.step - cursor)).at(0);
  if (!nearest) toast('This run has no timeout or hidden silence to explain.');
  else if (useView.getState().runId === runId) askWhy(nearest);
}
