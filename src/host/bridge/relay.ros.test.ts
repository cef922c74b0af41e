/** The relay on a real ROS 2 graph. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { REPORTS } from '../../core/ros/reports.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { PACKAGE_ROOT } from '../installation.ts';
import { Replay } from '../run/replay.ts';
import { eventually, served, type Operation, type Served } from './bridge.fixture.ts';

afterEach(() => vi.unstubAllEnvs());

const CLI = join(PACKAGE_ROOT, 'src', 'cli', 'main.ts');
const EVERY_REPORT = JSON.stringify(Object.fromEntries(REPORTS.map(({ topic, type }) => [topic, type])));

/** Starts a node as the relay tells its user to. */
function startNode(run: Served, ...args: string[]) {
  const settings = run.status().notes![0].matchAll(/(\w+)=(\w+)/g);
  const env = { ...process.env, ...Object.fromEntries([...settings].map(([, name, value]) => [name, value])) };
  const script = join(import.meta.dirname, 'lane-keeper.fixture.py');
  const child = spawn('python3', [script, ...args], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const said: Operation[] = [];
  createInterface(child.stdout).on('line', (line) => said.push(JSON.parse(line)));
  return { child, said };
}

test('a node drives and reads the log, its own topic is recorded, and the run replays without it', async () => {
  const outages = Array.from({ length: 100 }, (_, index) => ({ atS: 1 + 3 * index, ms: 150 }));
  const bridge = { relay: 'localhost', waitForController: true };
  const run = await served({ durationS: 300, link: { outages }, bridge });
  const { said } = startNode(run, 'drive');
  const saved = run.store.run('1');
  // A busy computer can hold any process up, so the run goes on until it has shown what is asked.
  await vi.waitFor(() => expect(saved.summary().vehicle.yM).toBeGreaterThan(1.8), { timeout: 100_000, interval: 200 });
  await eventually(() => expect(said.find(({ log }) => log).log).toMatch(/^Timeout/));
  const { clients, counts } = run.status();
  expect(clients[0].subscribes.toSorted()).toEqual(['/furrow/odom', '/rosout', '/vehicle/dbw_enabled']);
  expect(counts.malformed).toBe(0);

  const { steps, stateHash, vehicle } = await run.stop();
  const replayed = new Replay(run.store.run('1')).at(steps);
  expect(replayed.stateHash()).toBe(stateHash);
  expect(replayed.read('user.debug.cte')).toBeCloseTo(vehicle.yM - 2, 0);
});

test('a late node can read a first message of every report, and call the services', async () => {
  const waypoints = Array.from({ length: 2000 }, (_, i) => ({ xM: i / 20, yM: Math.sin(i / 100) }));
  const run = await served({ delivery: 'lockstep', route: { waypoints }, bridge: { relay: 'localhost' } });
  const { child, said } = startNode(run, 'listen', EVERY_REPORT);
  await eventually(() => expect(said[0]).toMatchObject({ limit: 'inf', pressure: 'nan' }));
  expect(run.status().notes).toHaveLength(2);

  child.stdin.write(['step', 'step', 'pause', 'resume', 'reset'].map((name) => `/furrow/${name}\n`).join(''));
  await eventually(() => expect(said).toHaveLength(6));
  expect(said.slice(1).map(({ success, message }) => success && JSON.parse(message).step)).toEqual([1, 2, 2, 2, 0]);
});

test('fields go by name where ds_dbw_msgs has another layout', async () => {
  const folder = temporaryFolder();
  const older = `
import ds_dbw_msgs.msg as m
for kind, newer in [(m.BrakeReport, "comms_loss_armed"), (m.UlcCmd, "coast_decel")]:
    fields = {name: type for name, type in kind.get_fields_and_field_types().items() if name != newer}
    kind.get_fields_and_field_types = staticmethod(lambda fields=fields: fields)
`;
  writeFileSync(join(folder, 'sitecustomize.py'), older);
  vi.stubEnv('PYTHONPATH', `${folder}:${process.env.PYTHONPATH}`);
  const run = await served({ durationS: 100, bridge: { relay: 'localhost' } });
  vi.unstubAllEnvs();
  expect(run.status().notes![2]).toMatch('by name on /vehicle/brake/report and /vehicle/ulc/cmd');
  const { said } = startNode(run, 'listen', '{"/vehicle/brake/report": "ds_dbw_msgs/msg/BrakeReport"}');
  startNode(run, 'drive');
  await eventually(() => expect(said[0]).toMatchObject({ limit: 'inf', pressure: 'nan' }));
  await eventually(() => expect(run.status().topics.map(({ latest }) => latest)).toContain('3 m/s'));
});

test('the relay ends when Furrow is killed', async () => {
  const folder = temporaryFolder();
  const scenario = join(folder, 'scenario.json');
  writeFileSync(scenario, '{ "durationS": 1000 }');
  const furrow = spawn(process.execPath, [CLI, 'serve', scenario, '--relay', '--store', join(folder, 'runs.db')]);
  onTestFinished(() => void furrow.kill('SIGKILL'));
  expect(String(await once(furrow.stderr, 'data'))).toMatch(/^The vehicle is in ROS 2 domain \d+ on localhost/);

  const processes = (): string[] => execFileSync('ps', ['-eo', 'ppid=,pid=,args='], { encoding: 'utf8' }).split('\n');
  const relays = (): string[][] =>
    processes()
      .filter((line) => line.includes('-m furrow.relay'))
      .map((line) => line.trim().split(/\s+/));
  const [, pid] = relays().find(([parent]) => Number(parent) === furrow.pid)!;
  furrow.kill('SIGKILL');
  await eventually(() => expect(relays().map(([, id]) => id)).not.toContain(pid));
});
