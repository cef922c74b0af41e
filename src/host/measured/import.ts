/** Makes a saved run of a log. */
import { createHash } from 'node:crypto';
import { parse, resolve } from 'node:path';
import { InputError, type Problem } from '../../core/errors.ts';
import { MAX_LISTED_SILENCES } from '../../core/run/summarise.ts';
import { setupOf } from '../../core/run/setup.ts';
import { MAX_DURATION_S } from '../../core/scenario/fields.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { amendScenario, numericOverrides, parseScenario } from '../../core/scenario/parse.ts';
import type { Settings } from '../../core/scenario/settings.ts';
import { DEFAULT_PARAMETER_VALUES } from '../../core/vehicle/parameters.ts';
import type { ImportedLog } from '../../protocol/logs.ts';
import { Engagement } from '../logs/engagement.ts';
import { pastLimit } from '../logs/limits.ts';
import { AmbiguousLog } from '../logs/log.ts';
import { readLog, type Pass } from '../logs/read.ts';
import { Spool } from '../logs/spool.ts';
import { withSteadyHeap } from '../logs/steady-heap.ts';
import type { Progress } from '../run/progress.ts';
import type { Store } from '../store/store.ts';
import { columnsOf, firstValue } from './columns.ts';
import { addEnabled, addTiming, silencesOf, TapeMaker } from './commands.ts';
import { Evidence } from './evidence.ts';
import { Gatherer } from './gather.ts';
import { channelsOf, saveWhole, writeGrid } from './grid.ts';
import { parseMapping, type Mapping } from './mapping.ts';
import { notesOn, unreadCells } from './notes.ts';
import { addPose, type Span } from './pose.ts';
import { startSettings } from './start.ts';
import { blankSummary, finishedSummary } from './summary.ts';
import { settleUnits } from './units.ts';

export interface LogImport {
  readonly path: string;
  readonly options?: LogOptions;
  /** As `--map` takes them. They are remembered for CSV files with the same headings, and used when none are given. */
  readonly map?: readonly string[] | undefined;
  /** What is known of the drive, as `--set` keys. */
  readonly settings?: Settings;
}

/** Of the time that an import takes. The rest goes on writing the run. */
const READING_PERCENT = 80;

/** Bad input, or an abort, leaves nothing behind. */
export async function importLog(store: Store, request: LogImport, progress: Progress = {}): Promise<ImportedLog> {
  const { path, options = {}, map } = request;
  const mapping = map && parseMapping(map.filter(Boolean));
  const mappingFor = (headings: readonly string[]): Mapping =>
    mapping ?? (store.setting(mappingKey(headings)) as Mapping | null) ?? {};
  const { signal, onProgress } = progress;
  const onRead = (share: number): void => onProgress?.(READING_PERCENT * share, 100);
  const onSaved = (done: number, total: number): void =>
    onProgress?.(READING_PERCENT + ((100 - READING_PERCENT) * done) / total, 100);
  const spool = new Spool();
  try {
    const begin = (): Gatherer => new Gatherer(spool, options.namespace, mappingFor);
    const pass = await readLog(path, { options, needsCommands: true, signal, onRead, begin });
    const imported = await save(store, request, pass, spool, { signal, onProgress: onSaved });
    const { headings } = pass.reader;
    if (mapping && headings.length > 0) store.setSetting(mappingKey(headings), mapping);
    return imported;
  } finally {
    spool.close();
  }
}

function mappingKey(headings: readonly string[]): string {
  return `log.mapping.${createHash('sha256').update(JSON.stringify(headings.toSorted())).digest('hex')}`;
}

async function save(
  store: Store,
  request: LogImport,
  pass: Pass<Gatherer>,
  spool: Spool,
  progress: Progress,
): Promise<ImportedLog> {
  const { path, options = {}, settings = {} } = request;
  const { reader: gathered } = pass;
  const { commands } = gathered;
  const [span, engagement] = [spanOf(path, pass), engagementOf(path, pass)];
  const controller = { kind: 'log', file: resolve(path), log: options };
  const durationS = Math.max(0.001, (span.endNs - span.startNs) / 1e9);
  const given = parseScenario(
    JSON.stringify({ name: parse(path).name.slice(0, 200), durationS, controller, charts: 'Log' }),
    {
      settings,
    },
  );
  const known = { ...DEFAULT_PARAMETER_VALUES, ...numericOverrides(given.vehicle.overrides) };
  const timeoutNs = Math.round(1e9 * known['dbw.command_timeout_s']);

  const doubts = settleUnits(gathered, path, options);
  const columns = columnsOf(gathered, path, span.endNs);
  const origin = addPose(columns, span, spool, given.world.origin);
  addEnabled(columns, commands, engagement, span);
  const silences = silencesOf(commands, engagement, span, timeoutNs);
  addTiming(columns, commands, silences, timeoutNs);
  if (columns.size === 0) throw new InputError([...pass.warnings, { file: path, message: NO_CHANNEL }]);

  const start = startSettings((key) => firstValue(columns.get(key), span.startNs, span.endNs));
  const setup = setupOf(amendScenario(given, { ...start, ...(origin && { 'world.origin': origin }), ...settings }));
  const blank = blankSummary(setup, Math.ceil(durationS * given.host.stepHz - 1e-4));
  const tape = new TapeMaker(gathered, columns, engagement, span.startNs);
  const run = { setup, channels: channelsOf(columns), summary: blank, totalSteps: blank.steps };
  const runId = await saveWhole(store, run, async (writer) => {
    const marks = await withSteadyHeap(() => writeGrid(writer, columns, tape, span, progress));
    const evidence = new Evidence(writer.run, commands, silences, span, timeoutNs);
    const reported = engagement.disengagements(span.startNs).slice(0, MAX_LISTED_SILENCES);
    const drops = reported.map((each) => evidence.disengagement(each));
    const events = [...silences.map((each) => evidence.timeout(each)), ...drops, ...marks].sort(
      (a, b) => a.step - b.step,
    );
    const sent = [...commands.values()].reduce((sum, { count }) => sum + count, 0);
    const disengagements = reported.map((each, i) => ({ ...each, explanation: drops[i].why!.text }));
    const summary = { ...finishedSummary(writer.run, blank, sent, silences.length), disengagements };
    writer.write({ events: events.map((event, index) => ({ ...event, index })), summary });
  });

  const notes = [...unreadCells(gathered, pass.source.table), ...notesOn(store, runId, columns, gathered, span)].map(
    (message): Problem => ({ file: path, message }),
  );
  return {
    runId,
    mapping: gathered.mapping,
    fields: gathered.fields,
    sources: Object.fromEntries([...columns].map(([key, column]) => [key, column.origin])),
    table: pass.source.table,
    warnings: [...pass.warnings, ...gathered.troubles.problems(path), ...doubts, ...notes],
  };
}

const NO_CHANNEL =
  'The log has no usable channel: no ds_dbw command or report, IMU, GPS or odometry, and no column of numbers. ' +
  'A numeric field of any other topic can be mapped, as in vehicle.speedMps=/speed.data.';

function spanOf(file: string, { startNs, endNs, warnings }: Pass<Gatherer>): Span {
  if (!(endNs > startNs))
    throw new InputError([...warnings, { file, message: 'A run needs messages at two different times.' }]);
  if (endNs - startNs <= MAX_DURATION_S * 1e9) return { startNs, endNs };
  throw pastLimit(
    file,
    `The log spans more than ${MAX_DURATION_S / 3600} hours`,
    'Split it, or check the unit of its times.',
  );
}

function engagementOf(file: string, { reader: { namespaces }, engagements }: Pass<Gatherer>): Engagement {
  const choices = [...namespaces];
  if (choices.length < 2) return choices.length > 0 ? engagements.of(choices[0]) : new Engagement();
  throw new AmbiguousLog(file, { option: 'namespace', text: 'The log is of more than one vehicle.', choices });
}
