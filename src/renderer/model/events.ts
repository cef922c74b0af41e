import { EVENT_KINDS, type EventKind, type RunEvent } from '../../core/kernel/events.ts';
import { tickets } from './order.ts';
import { Slice } from './slice.ts';

const FAILURES: readonly EventKind[] = [
  'timeout',
  'hidden-silence',
  'abort',
  'lost-request',
  'disconnect',
  'left-map',
  'rollover',
  'collision',
  'disengage',
  'fault',
];
const SYMPTOMS: readonly EventKind[] = ['repeat', 'skip', 'skipped-cycle', 'discard', 'outage', 'slow-loop', 'gap'];
const EXPLAINED: EventKind[] = ['timeout', 'hidden-silence'];
/** Asking why zooms the charts to this many steps on each side of the event. */
const CONTEXT_STEPS = 60;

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

/** The kinds that the list shows and the event keys stop at. Undefined is all of them. */
export function listedKinds(filter: Filter): EventKind[] | undefined {
  return filter === 'all' ? undefined : filter === 'failures' ? [...FAILURES] : [filter];
}

interface EventsState {
  readonly filter: Filter;
  /** The event of the active run that is being explained. It can be asked for while the Events tab is hidden. */
  readonly asked: RunEvent | null;
}

export class EventsSlice extends Slice<EventsState> {
  protected current: EventsState = { filter: 'all', asked: null };
  readonly #ticket = tickets();

  override connect(): void {
    this.workbench.view.subscribe((now, before) => now.runId !== before.runId && this.closeWhy());
  }

  setFilter(filter: Filter): void {
    this.set({ filter });
  }

  askWhy(event: RunEvent): void {
    const { view, layout } = this.workbench;
    this.set({ asked: event });
    view.jumpTo(event.step);
    const { from, to } = view.range;
    if (to - from > 4 * CONTEXT_STEPS)
      view.setRange({ from: event.step - CONTEXT_STEPS, to: event.step + CONTEXT_STEPS });
    layout.showPanel('events');
    layout.showPanel(this.#isMeasured(view.state.runId) ? 'charts' : 'commands');
  }

  #isMeasured(runId: string | null): boolean {
    return this.workbench.library.run(runId)?.summary.source === 'log';
  }

  /** Explains whichever began nearest to the cursor. */
  async askWhyHere(runId: string): Promise<void> {
    const { workbench } = this;
    const [{ cursor }, isNewest] = [workbench.view, this.#ticket()];
    const query = { runId, kinds: this.#isMeasured(runId) ? EXPLAINED.concat('disengage') : EXPLAINED };
    const { total: passed } = await workbench.call('data.events', { ...query, to: cursor, limit: 0 });
    const { events } = await workbench.call('data.events', { ...query, offset: Math.max(0, passed - 1), limit: 2 });
    if (!isNewest() || workbench.view.state.runId !== runId) return;
    const nearest = events.toSorted((a, b) => Math.abs(a.step - cursor) - Math.abs(b.step - cursor)).at(0);
    if (nearest) this.askWhy(nearest);
    else workbench.toast('This run has no timeout or hidden silence to explain.');
  }

  closeWhy(): void {
    this.set({ asked: null });
  }
}
