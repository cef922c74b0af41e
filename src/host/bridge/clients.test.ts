/** What clients do besides commanding: their own topics, their mistakes, and their going. */
import { expect, test } from 'vitest';
import { lockstepRun } from '../run/live/live.fixture.ts';
import { prepareBranch } from '../run/prepare.ts';
import { Replay } from '../run/replay.ts';
import { runToEnd } from '../run/run.ts';
import { verifyRun } from '../run/verify.ts';
import { Client, eventually, served } from './bridge.fixture.ts';
import { LIMITS } from './limits.ts';

const LOCKSTEP = { delivery: 'lockstep', durationS: 100 };
const publish = (client, topic, msg) => client.send({ op: 'publish', topic, msg });

test("passes a client's own topics on, and records their numbers for replays and branches", async () => {
  const run = await served(LOCKSTEP);
  const [controller, viewer] = [await Client.connect(run.address), await Client.connect(run.address)];
  viewer.send({ op: 'subscribe', topic: '/debug/cte' });
  await viewer.step(0);
  controller.send({ op: 'advertise', topic: '/debug/cte', type: 'std_msgs/Float64' });
  publish(controller, '/status', { data: 'fine' });
  for (let cycle = 0; cycle < 3; cycle++) {
    void controller.step(2);
    publish(controller, '/debug/cte', { data: cycle / 4 });
  }
  publish(controller, '/cmd_vel', { header: { stamp: { sec: 1 } }, linear: { x: 2 } });
  await controller.step(2);
  expect((await viewer.call('/rosapi/topic_type', ['/debug/cte'])).values.type).toBe('std_msgs/Float64');
  expect(viewer.messages('/debug/cte')).toEqual([{ data: 0 }, { data: 0.25 }, { data: 0.5 }]);
  expect(controller.errors()).toEqual([]);

  const saved = run.store.run((await run.stop()).id!);
  const branch = prepareBranch(run.store, { runId: saved.id, step: 4, settings: {}, sameArrivals: false });
  await runToEnd(branch);
  for (const each of [saved, branch.writer.run]) {
    const own = each.channels.map(({ key }) => key).filter((key) => key.startsWith('user.'));
    expect(own).toEqual(['user.debug.cte', 'user.cmd_vel.linear.x']);
    expect([...each.columns(own, 0, 8)[0]]).toEqual([NaN, NaN, NaN, 0, 0, 0.25, 0.25, 0.5, 0.5]);
    expect(await verifyRun(each)).toEqual({ verified: true, firstDivergence: null });
  }
  const { scenario, ending } = new Replay(branch.writer.run).at(8);
  expect([scenario.durationS, ending]).toEqual([100, 'duration']);
});

test("takes all of ds_dbw's topics, and an idle command whose value is NaN", async () => {
  const { client, session, status } = await lockstepRun();
  for (const path of ['turn_signal/cmd', 'misc/cmd', 'monitor/cmd', 'gpio/shift/cmd', 'steering/calibrate'])
    client.publish(path);
  for (const path of ['monitor/report', 'gpio/misc/report', 'gps/time', 'battery_traction', 'vin'])
    client.send({ op: 'subscribe', topic: `/vehicle/${path}` });
  for (let cycle = 0; cycle < 20; cycle++) {
    client.socket.send('{"op":"publish","topic":"/vehicle/ulc/cmd","msg":{"cmd":NaN,"cmd_type":0}}');
    await client.step(2);
  }
  expect(client.errors()).toEqual([]);
  expect(session.sim.summary().timing).toMatchObject({ timeoutCount: 0, fates: { applied: 20 } });
  await eventually(() => expect(status().topics[0].count).toBe(20));
  expect(status().hints.map(({ id }) => id)).toEqual(['silent', 'never-enabled']);
});

test('says a thing once, and never to roslibpy, which would print a traceback', async () => {
  const { client, status } = await lockstepRun();
  const python = await Client.connect(status().address, { headers: { 'User-Agent': 'AutobahnPython/24.4.2' } });
  for (const each of [client, python]) {
    for (let i = 0; i < 3; i++) each.publish('stering/cmd');
    publish(each, '/steering/cmd', { cmd: 1 });
    await each.step(0);
  }
  expect([client.errors().length, python.errors().length]).toEqual([1, 0]);
  await eventually(() => expect(status().counts.malformed).toBe(6));
  expect(status().hints).toMatchObject([{ text: expect.stringContaining('whose topic is /vehicle/steering/cmd') }]);
});

test('says so when the link loses the one request to enable', async () => {
  const run = await served({ ...LOCKSTEP, link: { outages: [{ atS: 0, ms: 5 }] } });
  const client = await Client.connect(run.address);
  client.send({ op: 'subscribe', topic: '/rosout' });
  client.publish('enable');
  await client.step(2);
  expect(client.messages('/rosout')).toMatchObject([{ msg: expect.stringContaining('lost a request to enable') }]);
  await eventually(() => expect(run.status().hints.map(({ id }) => id)).toEqual(['lost-request']));
  expect(run.store.run((await run.stop()).id!).events({ kinds: ['lost-request'] })).toMatchObject([{ step: 1 }]);
});

test.each([
  [false, ['disconnect'], false],
  [true, ['disconnect', 'change'], true],
])('a run has an event when its controller goes (another comes: %s)', async (another, kinds, passed) => {
  const run = await served({ ...LOCKSTEP, durationS: 0.05, expect: { 'timing.timeoutCount': { max: 0 } } });
  const [controller, stepper] = [await Client.connect(run.address), await Client.connect(run.address)];
  controller.drive(1);
  await controller.step(3);
  controller.socket.close();
  await eventually(() => expect(run.status().controller).toBe('gone'));
  if (another) stepper.drive(1);
  await stepper.step(3);
  const summary = await run.done;
  expect(run.store.run(summary.id!).events({})).toMatchObject(kinds.map((kind) => ({ kind, step: 3 })));
  expect([summary.passed, summary.lostStep]).toEqual([passed, another ? undefined : 3]);
});

test('a client that answers nothing gives up its place to a new one', async () => {
  const { client, status } = await lockstepRun();
  const { address } = status();
  await Client.connect(address, { autoPong: false });
  for (let count = 2; count < LIMITS.clients; count++) await Client.connect(address);
  await eventually(() => Client.connect(address));
  await eventually(() =>
    expect(
      status()
        .clients.map(({ id }) => id)
        .slice(0, 2),
    ).toEqual([1, 3]),
  );
  await expect(Client.connect(address)).rejects.toThrow('403');
  expect((await client.step(1)).result).toBe(true);
});

test('/furrow/reset begins the run again after its end', async () => {
  const run = await served({ ...LOCKSTEP, durationS: 0.1 }, 60);
  const client = await Client.connect(run.address);
  await client.step(12);
  await eventually(() => expect(run.store.list()[0].summary.status).toBe('finished'));
  expect((await client.step(1)).values).toContain('/furrow/reset begins it again');
  expect((await client.call('/furrow/reset')).values).toEqual({ step: 0, timeS: 0 });
  await client.step(12);
  client.socket.close();
  await run.done;
  expect(run.store.list().map(({ summary }) => summary.steps)).toEqual([12, 12]);
});
