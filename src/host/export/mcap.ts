/** A run as a ROS 2 bag, for Foxglove and PlotJuggler. Log times are solver time. */
import { hasRoute } from '../../core/scenario/route.ts';
import { whereaboutsOf } from '../../core/ros/route.ts';
import { open } from 'node:fs/promises';
import { endianness } from 'node:os';
import { InputError } from '../../core/errors.ts';
import type { Channel } from '../../core/kernel/channel.ts';
import { Fate } from '../../core/kernel/fates.ts';
import { Command, COMMAND_WIDTH } from '../../core/link/record.ts';
import { EVENT_KINDS } from '../../core/kernel/events.ts';
import type { Simulation } from '../../core/run/simulation.ts';
import { furrowVersion } from '../installation.ts';
import { serializeBriefly } from '../ros/cdr.ts';
import { COMMAND_TOPICS, NAMESPACE, topicOf, type RosMessage } from '../../core/ros/commands.ts';
import { fullText } from '../../core/ros/definitions.ts';
import { commandMessages } from '../ros/recorded.ts';
import { logMessage, MEASURED_ODOMETRY, Reporter, REPORTS, ROSOUT, ROUTE, TRANSFORMS } from '../../core/ros/reports.ts';
import { driveTo } from '../run/drive.ts';
import { reportAndYield, type Progress } from '../run/progress.ts';
import { Replay, ReplayError, RowCheck } from '../run/replay.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { McapFile, type Topic } from './mcap-file.ts';

/** CDR's own header names the byte order, so a row of floats goes out as it lies in memory. */
const CDR_HEADER = [0, endianness() === 'LE' ? 1 : 0, 0, 0];

/** Writes its messages for one step. */
type Source = (step: number, row: Float32Array) => void;

export async function exportMcap(
  run: SavedRun,
  path: string,
  progress: Progress = {},
  namespace = NAMESPACE,
): Promise<void> {
  const rooted = rootedNamespace(namespace);
  const summary = run.summary();
  const lastStep = run.lastStep();
  const { list, table } = run.signals();
  const width = list.length;
  const texts = Object.entries({ summary, scenario: run.setup().scenario }).map(
    ([key, value]) => [key, JSON.stringify(value)] as const,
  );
  const handle = await open(path, 'w');
  try {
    const file = new McapFile(handle, `Furrow ${furrowVersion()}`, { name: 'furrow', metadata: new Map(texts) });
    const bag = new Bag(file, summary.stepHz, rooted);
    const sources = [channelSource(list, bag), reportSource(run, bag), eventSource(run, bag), commandSource(run, bag)];
    for (let first = 0; first <= lastStep; first += CHUNK_ROWS) {
      const rows = table.rows(first, Math.min(CHUNK_ROWS, lastStep + 1 - first));
      for (let step = first, at = 0; at < rows.length; step++, at += width) {
        const row = rows.subarray(at, at + width);
        for (const source of sources) source(step, row);
        if (file.full) await file.flush();
      }
      await reportAndYield(progress, first, lastStep);
      progress.signal?.throwIfAborted();
    }
    await file.end();
  } finally {
    await handle.close();
  }
}

function rootedNamespace(text: string): string {
  const rooted = `/${text.replace(/^\/|\/$/g, '')}`;
  if (/^(\/[a-z_]\w*)+$/i.test(rooted)) return rooted;
  throw new InputError(`"${text}" is not a ROS namespace. Use letters, digits and underscores, as in /sim/vehicle.`);
}

interface Stream {
  readonly topic: string;
  readonly type: string;
  /** For a type that is not among Furrow's definitions. */
  readonly definition?: string;
}

/** Declares each topic at its first message, so a bag lists none that is empty. */
class Bag {
  readonly #file: McapFile;
  readonly #stepHz: number;
  readonly #namespace: string;
  readonly #topics = new Map<string, Topic>();

  constructor(file: McapFile, stepHz: number, namespace: string) {
    this.#file = file;
    this.#namespace = namespace;
    this.#stepHz = stepHz;
  }

  message(step: number, stream: Stream, message: RosMessage): void {
    this.bytes(step, stream, serializeBriefly(stream.type, message));
  }

  bytes(step: number, { topic: name, type, definition }: Stream, data: Uint8Array): void {
    let topic = this.#topics.get(name);
    if (!topic) {
      const moved = name.startsWith(`${NAMESPACE}/`) ? this.#namespace + name.slice(NAMESPACE.length) : name;
      this.#topics.set(name, (topic = this.#file.addTopic(moved, type, definition ?? fullText(type))));
    }
    this.#file.addMessage(topic, Math.round((step * 1e9) / this.#stepHz), data);
  }
}

/** Every saved channel at every step: `wheel.fl.loadN` is the field `load_n` of /furrow/wheel/fl. */
function channelSource(channels: readonly Channel[], bag: Bag): Source {
  const groups = Map.groupBy(
    channels.keys(),
    (index) => channels[index].key.split('.').slice(0, -1).map(rosName).join('/') || 'run',
  );
  const topics = [...groups].map(([group, indices]) => {
    const data = new Uint8Array(4 + 4 * indices.length);
    data.set(CDR_HEADER);
    const name = group.replace(/(?:^|[/_])(.)/g, (_match, letter: string) => letter.toUpperCase());
    const taken = new Set<string>();
    const definition = indices.map((index) => fieldLine(channels[index], taken)).join('');
    return {
      topic: `/furrow/${group}`,
      type: `furrow_msgs/msg/${name}`,
      definition,
      indices,
      data,
      values: new Float32Array(data.buffer, 4),
    };
  });
  return (step, row) => {
    for (const topic of topics) {
      const { indices, values } = topic;
      for (let field = 0; field < indices.length; field++) values[field] = row[indices[field]];
      bag.bytes(step, topic, topic.data);
    }
  };
}

/** Two keys of a user's, such as `crossTrack` and `cross_track`, may have one ROS name. The later gets a number. */
function fieldLine({ key, unit, meaning }: Channel, taken: Set<string>): string {
  const stem = rosName(key.slice(key.lastIndexOf('.') + 1));
  let name = stem;
  for (let copy = 2; taken.has(name); copy++) name = `${stem}_${copy}`;
  taken.add(name);
  const comment = `${meaning}${unit && ` [${unit}]`}`.replace(/\s+/g, ' ');
  return `# ${comment}\nfloat32 ${name}\n`;
}

/** ROS names are lower case with single underscores inside, and begin with a letter. */
function rosName(name: string): string {
  return name
    .replace(/(?<=.)[A-Z]/g, '_$&')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase()
    .replace(/^_|_$/g, '')
    .replace(/^(?![a-z])/, 'x');
}

/** The ds_dbw reports hold more than the saved channels do, so they come from a replay, for as long as it agrees. */
function reportSource(run: SavedRun, bag: Bag): Source {
  const check = new RowCheck(run);
  // Without sensors the measured pose would only repeat the true one.
  const { sensors } = run.setup().scenario;
  const reports = [...REPORTS, TRANSFORMS].filter(
    (report) => report !== ROUTE && (sensors || report !== MEASURED_ODOMETRY),
  );
  let replay: { sim: Simulation; reporter: Reporter } | null = null;
  const giveUp = (step: number, why: string): void => {
    replay = null;
    return bag.message(
      step,
      ROSOUT,
      logMessage(`There are no vehicle reports from here on. ${why}`, step / run.summary().stepHz),
    );
  };
  return (step, row) => {
    if (step === 0) {
      try {
        const sim = new Replay(run).detach(0);
        replay = {
          sim,
          reporter: new Reporter(sim.polaris, sim.scenario.host.stepHz, whereaboutsOf(sim.setup), sim.sensors),
        };
        if (hasRoute(sim.scenario.route)) bag.message(step, ROUTE, replay.reporter.message(ROUTE));
      } catch (error) {
        if (!(error instanceof ReplayError)) throw error;
        giveUp(step, error.message);
      }
    } else if (replay) {
      const { sim, reporter } = replay;
      driveTo(sim, step);
      const channel = check.difference(sim, row);
      if (channel !== null) return giveUp(step, `The run no longer replays: ${channel} differs.`);
      reporter.advance();
      for (const report of reports)
        if (reporter.isDue(report)) bag.message(step, report, reporter.sparseMessage(report));
    }
  };
}

function eventSource(run: SavedRun, bag: Bag): Source {
  const { stepHz } = run.summary();
  const events = Map.groupBy(run.events(), (event) => event.step);
  return (step) => {
    for (const { kind, title, why } of events.get(step) ?? []) {
      const text = [title || EVENT_KINDS[kind], why?.text].filter(Boolean).join('. ');
      bag.message(step, ROSOUT, logMessage(text, step / stepHz, why ? 'warn' : 'info'));
    }
  };
}

/** The commands that reached the physics, at the start of the step that took them. Their stamps say when they were sent. */
function commandSource(run: SavedRun, bag: Bag): Source {
  let rows = run.commands(0, CHUNK_ROWS);
  let [firstId, at] = [0, 0];
  return (step) => {
    while (at < rows.length) {
      const row = rows.subarray(at, at + COMMAND_WIDTH);
      if (row[Command.fate] === Fate.applied || row[Command.fate] === Fate.superseded) {
        if (row[Command.step] - 1 > step) return;
        for (const [kind, message] of commandMessages(row, row[Command.sentS])) {
          bag.message(step, { topic: topicOf(kind), type: COMMAND_TOPICS[kind].type }, message);
        }
      }
      at += COMMAND_WIDTH;
      if (at === rows.length) [rows, at] = [run.commands((firstId += CHUNK_ROWS), CHUNK_ROWS), 0];
    }
  };
}
