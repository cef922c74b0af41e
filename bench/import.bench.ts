/**
 * Importing an hour of ds_dbw's traffic, against decoding it with the bare libraries; opening the run, against a
 * simulated hour; and the memory that three times the log takes. An argument gives other minutes than 60.
 */
import { createReadStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { McapStreamReader } from '@mcap/core';
import { writeDrive } from '../src/host/measured/drive.fixture.ts';
import { importLog } from '../src/host/measured/import.ts';
import { Replay } from '../src/host/run/replay.ts';
import { readSeries } from '../src/host/run/samples.ts';
import { openStore } from '../src/host/store/store.ts';
import { measureFurrow } from './furrow.ts';
import { cpuTimeS, median, report, scratchFolder } from './measure.ts';

const durationS = 60 * Number(process.argv[2] ?? 60);
const folder = scratchFolder();
const storeFile = join(folder, 'runs.db');
const KEYS = ['vehicle.speedMps', 'vehicle.yawRateRadPerS', 'dbw.steeringDeg', 'dbw.enabled', 'timing.commandAgeS'];

async function costOf(work: () => unknown): Promise<number> {
  const beforeS = cpuTimeS();
  await work();
  return cpuTimeS() - beforeS;
}

async function decode(path: string): Promise<void> {
  const [reader, schemas, channels] = [
    new McapStreamReader(),
    new Map<number, MessageReader>(),
    new Map<number, number>(),
  ];
  for await (const piece of createReadStream(path, { highWaterMark: 2 ** 20 })) {
    reader.append(piece as Buffer);
    for (let record; (record = reader.nextRecord());) {
      if (record.type === 'Message') schemas.get(channels.get(record.channelId)!)!.readMessage(record.data);
      else if (record.type === 'Channel') channels.set(record.id, record.schemaId);
      else if (record.type === 'Schema')
        schemas.set(record.id, new MessageReader(parse(new TextDecoder().decode(record.data), { ros2: true })));
    }
  }
}

/** What the window reads first: the run's description, and its charts over all of it. */
async function open(id: string): Promise<void> {
  const store = openStore(storeFile);
  const run = store.run(id);
  await readSeries(new Replay(run), { keys: KEYS, from: 0, to: run.info().summary.steps, buckets: 1000 });
  store.close();
}

const path = await writeDrive(join(folder, 'hour.mcap'), { durationS, overrideS: durationS - 5 });
const store = openStore(storeFile);
const decodeS = await costOf(() => decode(path));
const importS = await costOf(() => importLog(store, { path }));
store.close();
report('Decode with the bare libraries', `${decodeS.toFixed(1)} s of CPU`);
report('  import, CPU (at most 2)', (importS / decodeS).toFixed(2), importS <= 2 * decodeS);

const scenario = join(folder, 'hour.json');
writeFileSync(
  scenario,
  JSON.stringify({ durationS, controller: { kind: 'script', script: [{ atS: 0, speedMps: 2, steeringDeg: 60 }] } }),
);
measureFurrow('--store', storeFile, 'run', scenario);
const costs: number[][] = [[], []];
for (let round = 0; round < 21; round++)
  for (const run of [0, 1]) costs[run].push(await costOf(() => open(`${run + 1}`)));
const [measuredS, simulatedS] = costs.map(median);
report('Open the simulated run', `${(1000 * simulatedS).toFixed(1)} ms of CPU`);
report('  the measured one (at most 1.2)', (measuredS / simulatedS).toFixed(2), measuredS <= 1.2 * simulatedS);

// The peak includes V8's room for garbage, which grows as a process runs, whatever is kept.
const [csv, replay] = ['rows.csv', 'rows.json'].map((name) => join(folder, name));
writeFileSync(replay, JSON.stringify({ controller: { kind: 'log', file: csv } }));
const [small, large] = [1e6, 3e6].map((hourly) => {
  const length = Math.round((hourly * durationS) / 3600);
  const rows = Array.from({ length }, (_, i) => `${i / 1000},${i % 90},2,${i % 7}\n`);
  writeFileSync(csv, `time_s,steering_deg,speed_mps,vehicle.speedMps\n${rows.join('')}`);
  const peaksMb = [
    ['import', csv],
    ['run', replay],
  ].map((args) => measureFurrow('--store', storeFile, ...args).peakMb);
  report(
    `Import and run ${length.toLocaleString('en')} rows of CSV`,
    `${peaksMb.map(Math.round).join(' and ')} MB peak`,
  );
  return peaksMb;
});
['import', 'run'].forEach((name, i) =>
  report(
    `  three times the rows, memory to ${name} (at most 1.2)`,
    (large[i] / small[i]).toFixed(2),
    large[i] <= 1.2 * small[i],
  ),
);
