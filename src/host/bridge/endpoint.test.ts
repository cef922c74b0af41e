import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Edge, Message } from '../../core/link/message.ts';
import { Client, eventually } from './bridge.fixture.ts';
import { openHere } from './bridge.ts';
import { LIMITS } from './limits.ts';
import { lockstepRun } from '../run/live/live.fixture.ts';

test('takes bare Infinity, partial messages, nulls, unknown fields and either spelling', async () => {
  const { client, session, status } = await lockstepRun();
  for (const type of ['ds_dbw_msgs/SteeringCmd', 'ds_dbw_msgs/msg/SteeringCmd']) {
    client.send({ op: 'advertise', topic: 'vehicle/steering/cmd', type });
  }
  client.send({ op: 'publish', topic: '/vehicle/enable' });
  for (const stamp of ['"now"', '{"secs":1,"nsecs":2}', '{"sec":1,"nanosec":2}']) {
    const msg = `{"header":{"seq":1,"stamp":${stamp}},"cmd":45,"cmd_rate":Infinity,"cmd_accel":NaN,"cmd_type":2,"enable":true,"clear":null,"enabel":1}`;
    client.socket.send(`{"op":"publish","topic":"/vehicle/steering/cmd","msg":${msg}}`);
  }
  await client.call('/furrow/step');
  expect(client.errors()).toEqual([]);
  expect(session.sim.assembly.transport.inbox.steering).toMatchObject({
    cmd: 45,
    cmdRate: -1,
    cmdAccel: 0,
    enable: true,
  });
  await eventually(() => expect(status().counts.unknownFields).toBe(3));
  expect(status().hints[0].text).toContain('Did you mean "enable"?');
});

test('answers each malformed message with a status error, counts it, and goes on', async () => {
  const { client, session, status } = await lockstepRun();
  const steer = (msg: string): string => `{"op":"publish","topic":"/vehicle/steering/cmd","msg":${msg}}`;
  const cases: [string | Buffer, RegExp][] = [
    ['{"op":', /not JSON/],
    [Buffer.from([0xa1, 0xff]), /not CBOR/],
    ['[]', /must be an object/],
    ['{"op":"dance"}', /"op" is "dance"/],
    ['{"op":"publish","topic":"/vehicle/steer/cmd"}', /Did you mean "\/vehicle\/steering\/cmd"/],
    ['{"op":"publish","topic":"/vehicle/steering_cmd"}', /older dbw_polaris/],
    ['{"op":"publish","topic":"/vehicle/gear/cmd","msg":{"cmd":4}}', /cmd must be an object, such as/],
    ['{"op":"advertise","topic":"/vehicle/enable","type":"std_msgs/Bool"}', /has the type std_msgs\/msg\/Empty/],
    ['{"op":"subscribe","topic":"/clock","throttle_rate":"fast"}', /throttle_rate/],
    [steer('{"cmd":NaN,"cmd_type":2,"enable":true}'), /cmd is NaN/],
    [steer('{"cmd":"9"}'), /cmd must be a number/],
    [steer('{"enable":1}'), /enable must be true or false/],
    [steer(`{"pad":"${'x'.repeat(LIMITS.messageBytes)}"}`), /the limit is 1048576/],
  ];
  for (const [text] of cases) client.socket.send(text);
  expect((await client.step(5)).values.step).toBe(5);
  expect(client.errors()).toEqual(cases.map(([, error]) => expect.stringMatching(error)));
  expect(session.sim.summary().timing.sent).toBe(0);
  await eventually(() => expect(status().counts.malformed).toBe(cases.length));
});

test('survives any operation with any fields', async () => {
  const { client, session } = await lockstepRun();
  const names = [
    '/clock',
    '/vehicle/gear/cmd',
    '/vehicle/ulc/cmd',
    '/vehicle/misc/cmd',
    'rosapi/message_details',
    'constructor',
  ];
  // Making JSON costs far more than sending it, so the operations share some.
  const json = fc.constantFrom(...(await fc.sample(fc.jsonValue(), { seed: 2, numRuns: 200 })));
  const value = fc.oneof(
    fc.constantFrom(...names, 'cbor-raw'),
    json,
    fc.dictionary(fc.constantFrom('cmd', 'type', 'header', '__proto__'), json, { maxKeys: 3 }),
  );
  const op = fc.constantFrom(
    'publish',
    'subscribe',
    'unsubscribe',
    'advertise',
    'unadvertise',
    'call_service',
    'status',
  );
  const operation = fc.record(
    { op, topic: value, service: value, msg: value, args: value, id: value, type: value, compression: value },
    { requiredKeys: ['op'] },
  );
  for (const sample of await fc.sample(operation, { seed: 1, numRuns: 3000 })) client.send(sample);
  expect((await client.step(2)).result).toBe(true);
  expect(session.status()).toMatchObject({ state: 'running', error: null });
});

test('gives Lichtblick the graph, the definitions and cbor-raw messages that they decode', async () => {
  const { client } = await lockstepRun();
  const { topics, types, typedefs_full_text: texts } = (await client.call('/rosapi/topics_and_raw_types')).values;
  expect(types).toContain('rcl_interfaces/msg/Log');
  const [node] = (await client.call('rosapi/nodes')).values.nodes;
  expect((await client.call('/rosapi/node_details', { node })).values.services).toContain('/furrow/step');
  for (const topic of topics) client.send({ op: 'subscribe', topic, compression: 'cbor-raw' });
  client.publish('enable');
  client.drive(1, 30);
  await client.step(120);
  const last = (topic: string): unknown =>
    new MessageReader(parse(texts[topics.indexOf(topic)], { ros2: true })).readMessage(
      client.messages(topic).at(-1).bytes,
    );
  expect(client.messages('/clock').at(-1)).toMatchObject({ secs: 1, nsecs: 0 });
  expect(last('/clock')).toEqual({ clock: { sec: 1, nanosec: 0 } });
  expect(last('/vehicle/steering/report')).toMatchObject({ timeout: true, actuator_temp: NaN });
  expect(last('/vehicle/steering/cmd')).toMatchObject({ cmd: 30, enable: true });
  expect(last('/rosout')).toMatchObject({ level: 30, msg: expect.stringMatching(/time/i) });
});

test('reports the brake torque and the drive mode, and lets a topic that is not modelled stay silent', async () => {
  const { client, status } = await lockstepRun();
  for (const path of ['brake/info', 'drive_mode/report', 'steering/diag'])
    client.send({ op: 'subscribe', topic: `/vehicle/${path}` });
  client.publish('enable');
  client.publish('drive_mode/cmd', { rear_diff_cmd: { value: 1 } });
  for (let cycle = 0; cycle < 24; cycle++) {
    client.publish('brake/cmd', { cmd: 500, cmd_type: 2, enable: true });
    await client.step(10);
  }
  expect(client.messages('/vehicle/brake/info').at(-1)).toMatchObject({
    brake_torque_pedal: 0,
    brake_torque_request: expect.closeTo(500),
    brake_torque_actual: expect.closeTo(500, 0),
    brake_vacuum: null,
  });
  const modes = client
    .messages('/vehicle/drive_mode/report')
    .map((mode) => [mode.awd_mode.value, mode.rear_diff.value]);
  // FOUR_AUTO and LOCKED, then TWO_HIGH and UNLOCKED.
  expect([modes[0], modes.at(-1)]).toEqual([
    [2, 2],
    [1, 1],
  ]);

  client.publish('drive_mode/cmd', { rear_diff_cmd: { value: 2 } });
  await client.step(24);
  const { awd_mode, rear_diff } = client.messages('/vehicle/drive_mode/report').at(-1);
  expect([awd_mode.value, rear_diff.value]).toEqual([1, 2]);
  expect(client.errors()).toEqual([]);
  await eventually(() => expect(status().hints.map(({ id }) => id)).toContain('silent'));
});

test('answers every service call, known or not', async () => {
  const { client } = await lockstepRun();
  await client.call('/furrow/step', [180]);
  expect((await client.call('/rosapi/get_time')).values.time).toEqual({ sec: 1, nanosec: 5e8, secs: 1, nsecs: 5e8 });
  expect((await client.call('/rosapi/topic_type', ['/clock'])).values).toEqual({ type: 'rosgraph_msgs/msg/Clock' });
  expect(
    (await client.call('/rosapi/message_details', { type: 'ds_dbw_msgs/msg/GearCmd' })).values.typedefs[0],
  ).toMatchObject({
    fieldnames: ['header', 'cmd', 'cmd_manual', 'return_to_park'],
  });
  expect(await client.call('/furrow/steps')).toMatchObject({
    result: false,
    values: expect.stringContaining('"/furrow/step"'),
  });
  expect(await client.step(1.5)).toMatchObject({ result: false, values: expect.stringContaining('whole number') });
});

test('merges subscriptions at the smallest throttle, until they end', async () => {
  const { client } = await lockstepRun();
  const countIn = async (steps: number): Promise<number> => {
    await client.step(0);
    client.received.length = 0;
    await client.step(steps);
    return client.messages('/clock').length;
  };
  client.send({ op: 'subscribe', topic: '/clock', id: 'slow', throttle_rate: 500 });
  client.send({ op: 'subscribe', topic: '/clock', id: 'fast', throttle_rate: 100 });
  expect(await countIn(120)).toBe(10);
  client.send({ op: 'unsubscribe', topic: '/clock', id: 'fast' });
  expect(await countIn(120)).toBe(2);
  client.send({ op: 'unsubscribe', topic: '/clock' });
  expect(await countIn(120)).toBe(0);
});

test('lets in programs and local pages, and refuses a foreign page', async () => {
  const { status } = await lockstepRun({ origins: ['https://app.example.org/'] });
  const { address } = status();
  expect(address).toMatch(/^ws:\/\/127\.0\.0\.1:/);
  for (const origin of ['http://localhost:5173', 'file://', 'https://app.example.org'])
    await Client.connect(address, { origin });
  for (const origin of ['https://example.org', 'http://localhost.example.org', 'null']) {
    await expect(Client.connect(address, { origin })).rejects.toThrow('403');
  }
  await eventually(() => expect(status().counts.refused).toBe(3));
});

test("drops a slow reader's reports, and no one else's", async () => {
  const { client, status } = await lockstepRun();
  const slow = await Client.connect(status().address);
  for (const topic of ['/furrow/odom', '/vehicle/steering/report', '/vehicle/brake/report'])
    slow.send({ op: 'subscribe', topic });
  await slow.step(0);
  slow.socket.pause();
  client.send({ op: 'subscribe', topic: '/vehicle/fuel_level' });
  await client.step(12_000);
  expect(client.messages('/vehicle/fuel_level')).toHaveLength(1 + 200);
  await eventually(() => expect(status().counts.droppedReports).toBeGreaterThan(0));
  slow.socket.terminate();
});

test('past the rate limit keeps the newest on each topic, and says so once, until the next second', async () => {
  vi.useFakeTimers({ toFake: ['hrtime', 'setTimeout'] });
  let address = '';
  const rows: Float64Array[] = [];
  const bridge = await openHere({ port: 0, host: '127.0.0.1', origins: [], lockstep: false }, (message) => {
    if (message.kind === 'status') address = message.status.address;
    if (message.kind === 'command') rows.push(message.row);
  });
  onTestFinished(() => (vi.useRealTimers(), bridge.close()));
  const client = await Client.connect(address);
  const steer = async (count: number): Promise<void> => {
    for (let cmd = 1; cmd <= count; cmd++) client.publish('steering/cmd', { cmd, cmd_type: 2 });
    await client.call('/rosapi/nodes');
  };
  await steer(LIMITS.commandsPerSecond);
  client.publish('enable');
  await steer(10);
  expect(rows.splice(0)).toHaveLength(LIMITS.commandsPerSecond);
  vi.advanceTimersByTime(LIMITS.floodGapMs);
  expect(rows.splice(0).map((row) => [row[Message.edges], row[Message.steeringCmd]])).toEqual([
    [Edge.enable, 0],
    [0, 10],
  ]);
  expect(client.errors()).toEqual([expect.stringMatching(/More than 5000 commands came in one second/)]);
  vi.advanceTimersByTime(1000);
  await steer(3);
  expect(rows).toHaveLength(3);
});

describe('in lockstep', () => {
  test('a breakpoint holds the reply, single steps serve the call, and play finishes it', async () => {
    const { client, session } = await lockstepRun();
    session.setBreakpoints([{ kind: 'step', step: 4 }]);
    const reply = client.step(10);
    await eventually(() => expect(session.status()).toMatchObject({ state: 'paused', step: 4 }));
    await session.step('tick', 2);
    await client.call('/rosapi/nodes');
    expect([session.sim.steps, client.received.map(({ service }) => service)]).toEqual([6, ['/rosapi/nodes']]);
    session.play();
    expect((await reply).values.step).toBe(10);
  });

  test('a client steps through its own pause, and a stop answers the call that waits', async () => {
    const { client, session } = await lockstepRun();
    await client.call('/furrow/pause');
    expect((await client.step(3)).values.step).toBe(3);
    await client.call('/furrow/resume');
    session.pause();
    const reply = client.step(3);
    await client.call('/rosapi/nodes');
    session.stop();
    await reply;
    expect(await client.step(1)).toMatchObject({ result: false, values: expect.stringContaining('ended at step 3') });
  });
});
