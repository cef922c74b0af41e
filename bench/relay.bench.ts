/** A node drives through the relay for a minute, with every report wanted and a busy loop on every core. */
import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Summary } from '../src/core/measure/summary.ts';
import { REPORTS } from '../src/core/ros/reports.ts';
import { confined } from '../src/host/bridge/relay-setup.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { FURROW } from './furrow.ts';
import { report, scratchFolder } from './measure.ts';

const DURATION_S = 60;
const SAMPLE_S = 40;
const TICKS_PER_S = 100;
const NODE = join(PACKAGE_ROOT, 'src', 'host', 'bridge', 'lane-keeper.fixture.py');
const EVERY_REPORT = JSON.stringify(Object.fromEntries(REPORTS.map(({ topic, type }) => [topic, type])));

const children: ChildProcess[] = [];

function start(file: string, ...args: string[]): ChildProcess {
  children.push(spawn(file, args, { env: confined(process.env) }));
  return children.at(-1)!;
}

function cpuS(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / TICKS_PER_S;
}

async function measure(): Promise<void> {
  const folder = scratchFolder();
  const scenario = join(folder, 'relay.json');
  writeFileSync(scenario, JSON.stringify({ durationS: DURATION_S, bridge: { waitForController: true } }));
  const store = join(folder, 'runs.db');
  const furrow = start(process.execPath, FURROW, 'serve', scenario, '--relay', '--json', '--store', store);
  const said = String(await once(furrow.stderr!, 'data'));
  if (!said.startsWith('The vehicle is in')) throw new Error(said);
  const relay = Number(execFileSync('pgrep', ['-P', String(furrow.pid)], { encoding: 'utf8' }));

  await once(start('python3', NODE, 'listen', EVERY_REPORT).stdout!, 'data');
  for (let core = 0; core < availableParallelism(); core++) start('sh', '-c', 'while :; do :; done');
  let ownGapS = 0;
  createInterface(start('python3', NODE, 'drive').stdout!).on('line', (line) => {
    ownGapS = Math.max(ownGapS, (JSON.parse(line) as { gapS?: number }).gapS ?? 0);
  });
  const printed = text(furrow.stdout!);
  await sleep((1000 * (DURATION_S - SAMPLE_S)) / 2);
  const beforeS = cpuS(relay);
  await sleep(1000 * SAMPLE_S);
  const share = (cpuS(relay) - beforeS) / SAMPLE_S;

  const { timing, vehicle } = JSON.parse(await printed) as Summary;
  const perS = timing.sent / DURATION_S;
  report(`Timeouts in ${DURATION_S} s (none)`, String(timing.timeoutCount), timing.timeoutCount === 0);
  report('Commands that arrived (150 a second sent)', `${perS.toFixed(0)} a second`, perS > 135);
  report('Oldest command', `${(1000 * timing.maxCommandAgeS).toFixed(0)} ms`);
  report("  the node's own longest gap", ownGapS > 0 ? `${(1000 * ownGapS).toFixed(0)} ms` : 'under 40 ms');
  report('Driven', `${vehicle.distanceM.toFixed(0)} m`, vehicle.distanceM > 2 * DURATION_S);
  report("The relay's share of a core", `${(100 * share).toFixed(0)}%`);
}

if (!process.env.AMENT_PREFIX_PATH) {
  report('Not measured', 'it needs ROS 2 and ds_dbw_msgs to be sourced');
} else if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
  // No command may reach a real vehicle, so it starts again where there is no network.
  const isolated = ['--map-root-user', '--net', 'sh', '-ec', 'ip link set lo up multicast on; exec "$@"', 'sh'];
  const { status } = spawnSync('unshare', [...isolated, process.execPath, import.meta.filename], { stdio: 'inherit' });
  process.exitCode = status ?? 1;
} else {
  await measure().finally(() => children.forEach((child) => child.kill('SIGKILL')));
}
