/** A run as a ROS 2 bag, for Foxglove and PlotJuggler. Log times are solver time. */
import { open, type FileHandle } from 'node:fs/promises';
import { endianness } from 'node:os';
import { zstdCompressSync } from 'node:zlib';
import { McapWriter, type IWritable } from '@mcap/core';
import type { Channel } from '../../core/channel.ts';
import { Command, COMMAND_WIDTH, Fate } from '../../core/link/record.ts';
import { EVENT_KINDS } from '../../core/simulation/events.ts';
import type { Simulation } from '../../core/simulation/simulation.ts';
import { furrowVersion } from '../installation.ts';
import { serialize } from '../ros/cdr.ts';
import { COMMAND_TOPICS, topicOf, type RosMessage } from '../ros/commands.ts';
import { fullText } from '../ros/definitions.ts';
import { commandMessages } from '../ros/recorded.ts';
import { logMessage, Reporter, REPORTS, ROSOUT, TRANSFORMS } from '../ros/reports.ts';
import { breathe, type Progress } from '../runs/progress.ts';
import { Replay, ReplayError, RowCheck } from '../runs/replay.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { CHUNK_ROWS } from '../store/table.ts';

/** CDR's own header names the byte order, so a row of floats goes out as it lies in memory. */
const CDR_HEADER = [0, endianness() === 'LE' ? 1 : 0, 0, 0];

/** Writes its messages for one step. */
type Source = (step: number, row: Float32Array) => Promise<void>;

export async function exportMcap(run: SavedRun, file: string, progress: Progress = {}): Promise<void> {
  const summary = run.summary();
  const [lastStep, width] = [run.lastStep(), run.channels.length];
  const handle = await open(file, 'w');
  try {
    const bag = new Bag(handle, summary.stepHz);
    await bag.writer.start({ profile: 'ros2', library: `Furrow ${furrowVersion()}` });
    const metadata = Object.entries({ summary, scenario: run.setup().scenario });
    await bag.writer.addMetadata({
      name: 'furrow',
      metadata: new Map(metadata.map(([key, value]) => [key, JSON.stringify(value)])),
    });
    const sources = [channelSource(run, bag), reportSource(run, bag), eventSource(run, bag), commandSource(run, bag)];
    for (let first = 0; first <= lastStep; first += CHUNK_ROWS) {
      const rows = run.tables.channels.rows(first, Math.min(CHUNK_ROWS, lastStep + 1 - first));
      for (let at = 0; at < rows.length; at += width) {
        for (const source of sources) await source(first + at / width, rows.subarray(at, at + width));
      }
      await breathe(progress, first, lastStep);
      progress.signal?.throwIfAborted();
    }
    await bag.writer.end();
  } finally {
    await handle.close();
  }
}

/** Declares each topic at its first message, so a bag lists none that is empty. */
class Bag {
  readonly writer: McapWriter;
  readonly #stepHz: number;
  readonly #topics = new Map<string, { channelId: number; sequence: number }>();

  constructor(handle: FileHandle, stepHz: number) {
    this.#stepHz = stepHz;
    this.writer = new McapWriter({
      writable: writableOf(handle),
      compressChunk: (bytes) => ({ compression: 'zstd', compressedData: zstdCompressSync(bytes) }),
    });
  }

  message(step: number, { topic, type }: { topic: string; type: string }, message: RosMessage): Promise<void> {
    return this.bytes(step, { topic, type, schema: () => fullText(type) }, serialize(type, message));
  }

  async bytes(step: number, { topic, type, schema }: Topic, data: Uint8Array): Promise<void> {
    let known = this.#topics.get(topic);
    if (!known) {
      const schemaId = await this.writer.registerSchema({
        name: type,
        encoding: 'ros2msg',
        data: Buffer.from(schema()),
      });
      const metadata = new Map([['offered_qos_profiles', '']]);
      const channelId = await this.writer.registerChannel({ schemaId, topic, messageEncoding: 'cdr', metadata });
      this.#topics.set(topic, (known = { channelId, sequence: 0 }));
    }
    const logTime = BigInt(Math.round((step * 1e9) / this.#stepHz));
    await this.writer.addMessage({
      channelId: known.channelId,
      sequence: known.sequence++,
      logTime,
      publishTime: logTime,
      data,
    });
  }
}

interface Topic {
  readonly topic: string;
  readonly type: string;
  readonly schema: () => string;
}

function writableOf(handle: FileHandle): IWritable {
  let position = 0n;
  return {
    position: () => position,
    async write(bytes) {
      await handle.appendFile(bytes);
      position += BigInt(bytes.length);
    },
  };
}

/** Every saved channel at every step: `wheel.fl.loadN` is the field `load_n` of /furrow/wheel/fl. */
function channelSource({ channels }: SavedRun, bag: Bag): Source {
  const groups = Map.groupBy(
    channels.keys(),
    (index) => channels[index].key.split('.').slice(0, -1).map(rosName).join('/') || 'run',
  );
  const topics = [...groups].map(([group, indices]) => {
    const data = new Uint8Array(4 + 4 * indices.length);
    data.set(CDR_HEADER);
    const name = group.replace(/(?:^|[/_])(.)/g, (_match, letter: string) => letter.toUpperCase());
    const schema = (): string => indices.map((index) => fieldLine(channels[index])).join('');
    return {
      topic: `/furrow/${group}`,
      type: `furrow_msgs/msg/${name}`,
      schema,
      indices,
      data,
      values: new Float32Array(data.buffer, 4),
    };
  });
  return async (step, row) => {
    for (const topic of topics) {
      topic.indices.forEach((index, field) => (topic.values[field] = row[index]));
      await bag.bytes(step, topic, topic.data);
    }
  };
}

function fieldLine({ key, unit, meaning }: Channel): string {
  const comment = `${meaning}${unit && ` [${unit}]`}`.replace(/\s+/g, ' ');
  return `# ${comment}\nfloat32 ${rosName(key.slice(key.lastIndexOf('.') + 1))}\n`;
}

/** ROS names are lower case with single underscores. */
function rosName(name: string): string {
  return name
    .replace(/(?<=.)[A-Z]/g, '_$&')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase();
}

/** The ds_dbw reports hold more than the saved channels do, so they come from a replay, for as long as it agrees. */
function reportSource(run: SavedRun, bag: Bag): Source {
  const check = new RowCheck(run);
  const reports = [...REPORTS, TRANSFORMS];
  let replay: { sim: Simulation; reporter: Reporter } | null = null;
  const giveUp = (step: number, why: string): Promise<void> => {
    replay = null;
    return bag.message(
      step,
      ROSOUT,
      logMessage(`There are no vehicle reports from here on. ${why}`, step / run.summary().stepHz),
    );
  };
  return async (step, row) => {
    if (step === 0) {
      try {
        const sim = new Replay(run).detach(0);
        replay = { sim, reporter: new Reporter(sim.polaris, sim.scenario.host.stepHz, sim.scenario.bridge) };
      } catch (error) {
        if (!(error instanceof ReplayError)) throw error;
        await giveUp(step, error.message);
      }
    } else if (replay) {
      const { sim, reporter } = replay;
      if (!sim.ending) sim.step();
      const channel = check.difference(sim, row, 0);
      if (channel !== null) return giveUp(step, `The run no longer replays: ${channel} differs.`);
      reporter.advance();
      for (const report of reports)
        if (reporter.isDue(report)) await bag.message(step, report, reporter.message(report));
    }
  };
}

function eventSource(run: SavedRun, bag: Bag): Source {
  const { stepHz } = run.summary();
  const events = Map.groupBy(run.events(), (event) => event.step);
  return async (step) => {
    for (const { kind, title, why } of events.get(step) ?? []) {
      const text = [title || EVENT_KINDS[kind], why?.text].filter(Boolean).join('. ');
      await bag.message(step, ROSOUT, logMessage(text, step / stepHz, why ? 'warn' : 'info'));
    }
  };
}

/** The commands that reached the physics, at the start of the step that took them. Their stamps say when they were sent. */
function commandSource(run: SavedRun, bag: Bag): Source {
  let rows = run.commands(0, CHUNK_ROWS);
  let [firstId, at] = [0, 0];
  return async (step) => {
    while (at < rows.length) {
      const row = rows.subarray(at, at + COMMAND_WIDTH);
      if (row[Command.fate] === Fate.applied || row[Command.fate] === Fate.superseded) {
        if (row[Command.step] - 1 > step) return;
        for (const [kind, message] of commandMessages(row, row[Command.sentS])) {
          await bag.message(step, { topic: topicOf(kind), type: COMMAND_TOPICS[kind].type }, message);
        }
      }
      at += COMMAND_WIDTH;
      if (at === rows.length) [rows, at] = [run.commands((firstId += CHUNK_ROWS), CHUNK_ROWS), 0];
    }
  };
}
