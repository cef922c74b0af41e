/** Simulates a measured run's commands, from the state that it logged at some moment. */
import { basename } from 'node:path';
import { InputError, type Problem } from '../../core/errors.ts';
import { Edge, Message, MESSAGE_WIDTH } from '../../core/link/message.ts';
import { fixed } from '../../core/numbers.ts';
import { setupOf, type RunSetup } from '../../core/run/setup.ts';
import { amendScenario } from '../../core/scenario/parse.ts';
import type { Settings } from '../../core/scenario/settings.ts';
import { readPolarisFile } from '../../core/vehicle/parameters.ts';
import { listed } from '../../core/wording.ts';
import { DEFAULT_TIMEOUT_MS } from '../../protocol/logs.ts';
import { prepareRun, type PreparedRun } from '../run/prepare.ts';
import { checkStep } from '../run/replay.ts';
import type { RunWriter } from '../store/run-writer.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { readTextFile } from '../text.ts';
import { switchRow } from './commands.ts';
import { partOf } from './part.ts';
import { START_FIGURES, startSettings } from './start.ts';

export interface LogReplay {
  readonly runId: string;
  /** Steps. */
  readonly from?: number | undefined;
  readonly to?: number | undefined;
  readonly settings?: Settings;
  /** A polaris.json, such as a fit's, in place of the defaults. */
  readonly vehiclePath?: string | undefined;
}

export interface PreparedReplay extends PreparedRun {
  /** The measured run whose steps match the replay's: the log itself, or the part of it that is replayed. */
  readonly measuredId: string;
  readonly warnings: Problem[];
}

/** A signal's first sample may come this long after the moment, as at the start of a log. */
const SOON_S = 1;
const STATE = { position: 'vehicle.xM', heading: 'vehicle.yawRad', speed: 'vehicle.speedMps', gear: 'driveline.gear' };

export async function prepareReplay(store: Store, request: LogReplay): Promise<PreparedReplay> {
  const log = store.run(request.runId);
  const { from = 0, to = log.lastStep(), settings = {}, vehiclePath } = request;
  const { name, summary } = log.outline();
  if (summary.source !== 'log')
    throw new InputError(`Run #${log.number} was simulated. To go on from one of its steps, branch it.`);
  for (const step of [from, to]) checkStep(log, step);
  const [fromS, toS] = [from / summary.stepHz, to / summary.stepHz];
  if (to <= from)
    throw new InputError(`There is nothing to replay after ${fixed(fromS, 2)} s. Choose an earlier moment.`);
  if (!(summary.timing.sent > 0))
    throw new InputError(`The log of run #${log.number} has no commands to replay. It can still be fitted.`);

  const soon = Math.min(to, from + SOON_S * summary.stepHz);
  const valueOf = (key: string): number =>
    log.columns([key], from, soon)[0]?.find((value) => !Number.isNaN(value)) ?? NaN;
  const logged = amendScenario(log.setup().scenario, { ...UNMOVED, ...startSettings(valueOf), durationS: toS - fromS });
  const isWhole = from === 0 && to === log.lastStep();
  const title = `${name.slice(0, 150)}${isWhole ? '' : `, ${fixed(fromS, 1)} to ${fixed(toS, 1)} s`}`;
  const setup: RunSetup = {
    ...setupOf(
      amendScenario(logged, {
        name: `${title}, replayed`,
        ...(vehiclePath !== undefined && { 'vehicle.file': basename(vehiclePath) }),
        ...settings,
      }),
    ),
    ...(vehiclePath !== undefined && {
      vehiclePath,
      parameters: readPolarisFile(readTextFile(vehiclePath), vehiclePath).values,
    }),
  };
  const filed = Object.keys(settings).find((key) =>
    /^(controller|route|link\.trace|world\.(terrain|fields|soils))\b/.test(key),
  );
  if (filed)
    throw new InputError([
      {
        key: filed,
        message:
          'A replay has the log\'s commands, on level ground. For this, run a scenario whose controller.kind is "log".',
      },
    ]);
  const prepared = prepareRun(store, { setup, tape: null });
  try {
    const copy = (writer: RunWriter): number => copyTape(log, writer, fromS, toS);
    copy(prepared.writer);
    const measuredId = isWhole
      ? log.id
      : await partOf(store, log, { from, to, name: title, scenario: logged, copyTape: copy });
    const lacking = Object.entries(STATE).flatMap(([what, key]) => (Number.isNaN(valueOf(key)) ? what : []));
    const warnings = [
      lacking.length > 0 &&
        `The log gives no ${listed(lacking).replace(' and ', ' or ')} at ${fixed(fromS, 2)} s, so the replay starts with the default.`,
      valueOf('dbw.enabled') === 0 &&
        `Drive-by-wire was off at ${fixed(fromS, 2)} s. What the driver did is not replayed.`,
    ].flatMap((message) => (message ? { message } : []));
    return { ...prepared, measuredId, warnings };
  } catch (error) {
    prepared.writer.close();
    store.discard([prepared.writer.id]);
    throw error;
  }
}

/** What is not logged at the moment must not be taken from the log's beginning. */
const UNMOVED = Object.fromEntries(Object.keys(START_FIGURES).map((name) => [`vehicle.start.${name}`, 0]));

/** A command that is older than the usual timeout no longer stands. */
const STANDS_S = DEFAULT_TIMEOUT_MS / 1000;

/**
 * The messages between two times, counted from the first. Before them come the switch that was last thrown, and the
 * commands that still stood. Gives how many of the messages are commands.
 */
function copyTape(log: SavedRun, writer: RunWriter, fromS: number, toS: number): number {
  const { tapeMessages } = log.tables;
  /** By their streams. A switch has none. */
  const standing = new Map<number, Float64Array>();
  let sent = 0;
  for (let first = 0, length = tapeMessages.length(); first < length; first += CHUNK_ROWS) {
    const rows = tapeMessages.rows(first, CHUNK_ROWS).slice();
    let [begin, end] = [0, 0];
    for (; end < rows.length && rows[end + Message.madeS] <= toS; end += MESSAGE_WIDTH) {
      const [timeS, edges, streams] = [
        rows[end + Message.madeS],
        rows[end + Message.edges],
        rows[end + Message.streams],
      ];
      rows[end + Message.madeS] = rows[end + Message.sentS] = Math.max(0, timeS - fromS);
      if (timeS >= fromS) {
        sent += Number(streams > 0);
        continue;
      }
      begin = end + MESSAGE_WIDTH;
      if (edges & Edge.disable) standing.clear();
      else if (edges & Edge.enable) standing.set(0, switchRow(0, true));
      if (streams > 0 && timeS > fromS - STANDS_S) standing.set(streams, rows.slice(end, begin));
    }
    if (begin < rows.length || first + CHUNK_ROWS >= length) {
      for (const streams of [...standing.keys()].sort((a, b) => a - b)) writer.appendTape(standing.get(streams)!);
      standing.clear();
    }
    writer.appendTape(rows.subarray(begin, end));
    if (end < rows.length) break;
  }
  return sent;
}
