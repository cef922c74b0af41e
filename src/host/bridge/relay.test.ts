/** Furrow's end of the relay, with the test in the place of the node. relay.ros.test.ts runs the real one. */
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { delimiter, join } from 'node:path';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { serialize } from '../ros/cdr.ts';
import { parseLooseJson } from '../ros/json.ts';
import { definitionsOf } from '../ros/parsed.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { eventually, served, type Operation } from './bridge.fixture.ts';
import { Endpoint } from './endpoint.ts';
import { TYPES } from './graph.ts';
import { readFrames, writeFrame } from './relay-pipe.ts';
import { notesOn } from './relay-setup.ts';
import { hasController, hintsOn } from './relay-survey.ts';
import { startRelay } from './relay.ts';

afterEach(() => vi.unstubAllEnvs());

const READY = { op: 'ready', hasRange: false, translated: [], absent: [] } as const;
const ULC = { topic: '/vehicle/ulc/cmd', type: 'ds_dbw_msgs/msg/UlcCmd', node: '/mine', reliable: true };
const OWN = { ...ULC, topic: '/vehicle/steering/report', node: '/furrow' };

class Node {
  readonly socket: Socket;
  readonly received: Operation[] = [];

  constructor(socket: Socket) {
    this.socket = socket;
    readFrames(socket, (frame) => {
      if (frame[0] === 0x7b) return void this.received.push(parseLooseJson(frame.toString()));
      const topic = frame.toString('utf8', 0, frame.indexOf(0));
      const msg = new MessageReader(definitionsOf(TYPES.get(topic)!)).readMessage(frame.subarray(topic.length + 1));
      this.received.push({ topic, msg, raw: true });
    });
  }

  send(operation: object): void {
    writeFrame(this.socket, JSON.stringify(operation));
  }

  on(topic: string): Operation[] {
    return this.received.filter((each) => each.topic === topic);
  }

  async step(): Promise<void> {
    const id = this.received.length;
    this.send({ op: 'call_service', service: '/furrow/step', id });
    await eventually(() => expect(this.received.findLast((each) => each.id === id).values.success).toBe(true));
  }
}

/** Puts a `python3` on the PATH that hands its pipes to the test. */
async function relayed(ready: object = {}) {
  const folder = temporaryFolder();
  const [path, envFile] = [join(folder, 'socket'), join(folder, 'env.json')];
  const script = `#!${process.execPath}
    require('fs').writeFileSync(${JSON.stringify(envFile)}, JSON.stringify(process.env));
    const socket = require('net').connect(${JSON.stringify(path)}).on('close', () => process.exit(3));
    process.stdin.pipe(socket).pipe(process.stdout);`;
  writeFileSync(join(folder, 'python3'), script, { mode: 0o755 });
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
  const nodes: Node[] = [];
  const server = createServer((socket) => nodes[nodes.push(new Node(socket)) - 1].send({ ...READY, ...ready }));
  onTestFinished(() => void server.close());
  await once(server.listen(path), 'listening');
  const run = await served({ delivery: 'lockstep', bridge: { relay: 'localhost' } });
  return { run, node: nodes[0], env: JSON.parse(readFileSync(envFile, 'utf8')) };
}

test('passes CDR both ways, only what is wanted or latched', async () => {
  vi.stubEnv('ROS_STATIC_PEERS', 'ranger.invalid');
  const { run, node, env } = await relayed({ translated: ['/vehicle/brake/report'] });
  expect(env).toMatchObject({ ROS_LOCALHOST_ONLY: '1', ROS_AUTOMATIC_DISCOVERY_RANGE: 'LOCALHOST' });
  expect(env.ROS_STATIC_PEERS).toBeUndefined();

  const listeners = { '/clock': 0, '/vehicle/ulc/report': 1, '/vehicle/brake/report': 1 };
  node.send({ op: 'graph', listeners, writers: [OWN, ULC] });
  await eventually(() => expect(node.on('/vehicle/brake/report')[0].msg.limit_value).toBe(Infinity));
  node.send({ op: 'publish', topic: '/vehicle/enable' });
  const command = serialize(ULC.type, { cmd: 2, cmd_type: 1, enable: true });
  writeFrame(node.socket, Buffer.concat([Buffer.from(`${ULC.topic}\0`), command]));
  for (let step = 0; step < 13; step++) await node.step();

  expect(node.on('/vehicle/ulc/report')[1]).toMatchObject({ raw: true, msg: { cmd_type: 1, enabled: true } });
  expect(node.on('/vehicle/brake/report')[0].raw).toBeUndefined();
  expect(node.on('/clock')).toEqual([]);
  expect(node.on('/rosout')[0].msg.msg).toMatch(/^Timeout/);
  const closed = once(node.socket, 'close');
  await run.stop();
  await closed;
});

test('falls silent beside another vehicle, and says when its node has died', async () => {
  const { run, node } = await relayed();
  node.send({ op: 'graph', listeners: { '/clock': 1 }, writers: [OWN, { ...OWN, node: '/vehicle/dbw_node' }] });
  await node.step();
  expect(node.on('/clock')).toEqual([]);
  await eventually(() => expect(run.status().trouble).toMatch(/dbw_node also publishes.*a real vehicle may be/));
  node.socket.destroy();
  await eventually(() => expect(run.status().trouble).toBe('The relay exited with code 3. Starting it again.'));
});

test.for([
  ['', "raise ImportError(name='rclpy')", /ROS 2, which is not sourced\. Run "source/],
  ['/ros', "raise ImportError('wrong ABI', name='rclpy')", /cannot load it \(wrong ABI\)\. Put the Python/],
  ['/ros', "raise ImportError(name='ds_dbw_msgs')", /found ROS 2, but not ds_dbw_msgs/],
] as const)('the real script says what is missing: %s %s', async ([prefix, source, said]) => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'rclpy'));
  writeFileSync(join(folder, 'rclpy', '__init__.py'), source);
  vi.stubEnv('PYTHONPATH', folder);
  vi.stubEnv('AMENT_PREFIX_PATH', prefix);
  await expect(startRelay(new Endpoint(false, () => undefined), true)).rejects.toThrow(said);
});

test("tells each release's users what their nodes must set", () => {
  const env = { ROS_DOMAIN_ID: '7', CYCLONEDDS_URI: 'file:///dds.xml' };
  const settings = (hasRange, isConfined) => notesOn({ ...READY, hasRange }, isConfined, env)[0].split('export ')[1];
  expect(settings(false, true)).toBe('ROS_LOCALHOST_ONLY=1 ROS_DOMAIN_ID=7; unset CYCLONEDDS_URI');
  expect(settings(true, true)).toBe('ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ROS_DOMAIN_ID=7; unset CYCLONEDDS_URI');
  expect(settings(true, false)).toBe('ROS_DOMAIN_ID=7');
});

test.for([
  [{ reliable: false }, /best effort/],
  [{ type: 'std_msgs/msg/Float64' }, /publishes std_msgs\/msg\/Float64 there/],
  [{ topic: '/ulc/cmd' }, /whose topic is \/vehicle\/ulc\/cmd/],
  [{ topic: '/vehicle/ulc_cmd' }, /dbw_polaris/],
] as const)('a publisher that the vehicle would not hear is no controller, and gets a hint: %o', ([mistake, said]) => {
  const sound = { listeners: {}, writers: [OWN, ULC, { ...ULC, topic: '/arm/cmd' }] };
  expect([hasController(sound), hintsOn(sound)]).toEqual([true, []]);
  const survey = { listeners: {}, writers: [OWN, { ...ULC, ...mistake }] };
  expect([hasController(survey), hintsOn(survey)[0].text]).toEqual([false, expect.stringMatching(said)]);
});
