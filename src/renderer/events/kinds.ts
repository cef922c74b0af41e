/** How much each kind of event matters, and which kinds the user wants listed. */
import { create } from 'zustand';
import { EVENT_KINDS, type EventKind } from '../../core/kernel/events.ts';

const FAILURES: readonly EventKind[] = ['timeout', 'hidden-silence', 'abort', 'left-map', 'rollover', 'fault'];
const SYMPTOMS: readonly EventKind[] = ['repeat', 'skip', 'skipped-cycle', 'discard', 'outage', 'slow-loop'];

/** From the least grave to the gravest, which is also the order of drawing. */
export const SEVERITIES = ['ghost', 'caution', 'danger'] as const;

/** The name of the theme's colour for a kind. */
export function severityOf(kind: EventKind): (typeof SEVERITIES)[number] {
  return FAILURES.includes(kind) ? 'danger' : SYMPTOMS.includes(kind) ? 'caution' : 'ghost';
}

export const FILTERS = [
  { value: 'all', label: 'All events' },
  { value: 'failures', label: 'Timeouts and failures' },
  ...Object.entries(EVENT_KINDS).map(([value, label]) => ({ value: value as EventKind, label })),
] as const;

type Filter = (typeof FILTERS)[number]['value'];

export const useEventFilter = create((): { filter: Filter } => ({ filter: 'all' }));

/** The kinds that the list shows and the event keys stop at. Undefined is all of them. */
export function listedKinds(filter: Filter = useEventFilter.getState().filter): EventKind[] | undefined {
  return filter === 'all' ? undefined : filter === 'failures' ? [...FAILURES] : [filter];
}
