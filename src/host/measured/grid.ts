/** Writes a log's signals as a run's rows. */
import type { Channel } from '../../core/kernel/channel.ts';
import { GEAR_NAMES } from '../../core/vehicle/command.ts';
import { reportAndYield, type Progress } from '../run/progress.ts';
import type { NewRun } from '../store/new-run.ts';
import type { RunWriter } from '../store/run-writer.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { KNOWN_CHANNELS } from './channels.ts';
import type { Column, Columns } from './columns.ts';
import type { TapeMaker } from './commands.ts';
import { milliseconds, type NewEvent } from './evidence.ts';
import type { Span } from './pose.ts';

/** A step's time was rounded to the nanosecond when it was exported, and an epoch time in seconds far more. */
const SLACK_NS = 500;
const MAX_MARKS = 10_000;
/** Rows in one transaction. */
const BATCH_ROWS = 4 * CHUNK_ROWS;

/** The run is out of sight until `write` has finished, and is discarded if that fails. Gives its id. */
export async function saveWhole(
  store: Store,
  run: NewRun,
  write: (writer: RunWriter) => Promise<void>,
): Promise<string> {
  const writer = store.create({ ...run, hidden: true });
  try {
    await write(writer);
    store.restore([writer.id]);
    return writer.id;
  } finally {
    writer.close();
    store.tidy();
  }
}

/** In the order of a simulated run's, and then the log's own. */
function inOrder(columns: Columns): Column[] {
  const known = [...KNOWN_CHANNELS.keys()].flatMap((key) => columns.get(key) ?? []);
  return [...new Set([...known, ...columns.values()])];
}

export function channelsOf(columns: Columns): Channel[] {
  return inOrder(columns).map(({ channel, origin }) => {
    if (!KNOWN_CHANNELS.has(channel.key)) return channel;
    const isImu = /^vehicle\.(lateralA|a)ccel/.test(channel.key) && /imu/i.test(origin);
    const meaning = channel.meaning
      .replace(/\.$/, '')
      .replace('without gravity', (words) => (isImu ? "with gravity's share on a slope" : words));
    return { ...channel, meaning: `${meaning}. From ${origin}.` };
  });
}

/** Gives the events that the signals show: gaps, overrides and changes of gear. */
export async function writeGrid(
  writer: RunWriter,
  columns: Columns,
  tape: TapeMaker,
  span: Span,
  progress: Progress,
): Promise<NewEvent[]> {
  const { steps, stepHz } = writer.run.outline().summary;
  const marks = new Map<string, NewEvent>();
  const mark = (name: string, event: NewEvent): void => void (marks.size < MAX_MARKS && marks.set(name, event));
  const stepOf = (timeNs: number): number =>
    Math.min(steps, Math.ceil(((timeNs - span.startNs - SLACK_NS) / 1e9) * stepHz) + 0);
  const onGap = (stream: string, fromNs: number, toNs: number): void => {
    const title = `Gap in ${stream}, ${toNs >= span.endNs ? "to the log's end" : `for ${milliseconds(toNs - fromNs)}`}`;
    mark(`${stream} ${fromNs}`, { kind: 'gap', step: Math.max(0, stepOf(fromNs)), endStep: stepOf(toNs), title });
  };
  const ordered = inOrder(columns);
  const samples = ordered.map((column) => column.open({ onGap }));
  const watches = ordered.map(({ channel }) =>
    watchOf(channel.key, (event) => mark(`${channel.key} ${event.step}`, event)),
  );
  const width = samples.length;
  const [rows, timesNs] = [new Float32Array(BATCH_ROWS * width), new Float64Array(BATCH_ROWS)];
  for (let first = 0; first <= steps; first += BATCH_ROWS) {
    const count = Math.min(BATCH_ROWS, steps + 1 - first);
    for (let row = 0; row < count; row++) {
      timesNs[row] = Math.min(span.endNs, span.startNs + ((first + row) * 1e9) / stepHz + SLACK_NS);
      tape.advance(timesNs[row]);
    }
    samples.forEach((sample, place) => {
      for (let row = 0; row < count; row++) rows[row * width + place] = sample(timesNs[row]);
      for (let row = 0, watch = watches[place]; watch && row < count; row++)
        watch(first + row, rows[row * width + place]);
    });
    writer.write({ rows: { channels: rows.subarray(0, count * width), tapeMessages: tape.take() } });
    await reportAndYield(progress, first, steps);
    progress.signal?.throwIfAborted();
  }
  return [...marks.values()];
}

function watchOf(key: string, add: (event: NewEvent) => void): ((step: number, value: number) => void) | undefined {
  const control = /^dbw\.(\w+)Override$/.exec(key)?.[1];
  if (!control && key !== 'driveline.gear') return undefined;
  let before = NaN;
  return (step, value) => {
    if (value === before || Number.isNaN(value)) return;
    if (control && value === 1) add({ kind: 'override', step, endStep: step, title: `Driver override: ${control}` });
    if (!control && before >= 0)
      add({ kind: 'gear', step, endStep: step, title: `Gear ${GEAR_NAMES[value] ?? value}` });
    before = value;
  };
}
