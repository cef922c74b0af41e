/** A stretch of a measured run as a run of its own. A replay begins at step 0, and so does what it is laid over. */
import type { RunEvent } from '../../core/kernel/events.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import type { RunWriter } from '../store/run-writer.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { saveWhole } from './grid.ts';
import { blankSummary, finishedSummary } from './summary.ts';

interface Part {
  readonly from: number;
  readonly to: number;
  readonly name: string;
  readonly scenario: Scenario;
  /** Gives the number of commands. */
  copyTape(writer: RunWriter): number;
}

/** Gives its id. One that was made before is used again. */
export async function partOf(
  store: Store,
  log: SavedRun,
  { from, to, name, scenario, copyTape }: Part,
): Promise<string> {
  const key = `log.part.${log.id}.${from}.${to}`;
  const made = store.list().find(({ id }) => id === store.setting(key));
  if (made) return made.id;

  const setup = { ...log.setup(), scenario: { ...scenario, name } };
  const { channels } = log;
  const blank = blankSummary(setup, to - from);
  const id = await saveWhole(store, { setup, channels, summary: blank, totalSteps: blank.steps }, async (writer) => {
    const totals = [...channels.keys()].filter((place) => channels[place].aggregate === 'total');
    const begun = log.row(from).slice();
    for (let first = from; first <= to; first += CHUNK_ROWS) {
      const rows = log.tables.channels.rows(first, Math.min(CHUNK_ROWS, to + 1 - first)).slice();
      for (const place of totals)
        for (let at = place; at < rows.length; at += channels.length) rows[at] -= begun[place] || 0;
      writer.write({ rows: { channels: rows } });
    }
    const events = log
      .events({ to })
      .filter(({ endStep }) => endStep >= from)
      .map((event, index) => moved(event, index, from, to));
    const timeouts = events.filter(({ kind }) => kind === 'timeout').length;
    const disengagements = (log.outline().summary.disengagements ?? [])
      .map((each) => ({ ...each, timeS: each.timeS - from / blank.stepHz }))
      .filter(({ timeS }) => timeS >= 0 && timeS <= blank.timeS);
    writer.write({
      events,
      summary: { ...finishedSummary(writer.run, blank, copyTape(writer), timeouts), disengagements },
    });
    writer.run.edit({
      notes: `Steps ${from} to ${to} of run #${log.number}. Times in its events' words are that run's.`,
    });
  });
  store.setSetting(key, id);
  return id;
}

function moved({ why, ...event }: RunEvent, index: number, from: number, to: number): RunEvent {
  const place = (step: number): number => Math.max(0, Math.min(to, step) - from);
  const facts = why?.facts.map(({ step, text }) => ({ step: place(step), text })) ?? [];
  return {
    ...event,
    index,
    step: place(event.step),
    endStep: place(event.endStep),
    ...(why && { why: { ...why, facts } }),
  };
}
