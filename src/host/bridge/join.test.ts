/** Client mode, against a stand-in for rosbridge_server and rosapi. */
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { Encoder } from 'cbor-x/encode';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { parseLooseJson } from '../ros/json.ts';
import { Client, eventually, served } from './bridge.fixture.ts';

/** With a `graph` it answers rosapi's questions from it. Without one, rosapi is not running. */
async function joined(graph: Record<string, Record<string, string[]>> | null, { bridge = {}, ...scenario } = {}) {
  const mock = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  const sessions: Client[] = [];
  mock.on('connection', (socket) => {
    const server = new Client(socket, parseLooseJson);
    sessions.push(server);
    socket.on('message', () => {
      const { op, id, service, args } = server.received.at(-1);
      if (op !== 'call_service') return;
      const who = service.split('/').at(-1);
      const values = graph ? { [who]: graph[who]?.[args.topic] ?? [] } : 'Service does not exist';
      server.send({ op: 'service_response', id, service, values, result: graph !== null });
    });
  });
  onTestFinished(() => mock.close());
  await once(mock, 'listening');
  const connect = `ws://127.0.0.1:${(mock.address() as AddressInfo).port}`;
  const run = await served({ durationS: 100, ...scenario, bridge: { ...bridge, connect } });
  await eventually(() => expect(sessions).toHaveLength(1));
  return { run, sessions, server: sessions[0] };
}

const operations = (server, op) => server.received.filter((each) => each.op === op);

test('acts as the vehicle, keeps NaN and Infinity, and reconnects', async () => {
  const { run, sessions } = await joined(null);
  expect(run.status().caution).toMatch(/Never share it with a real vehicle/);

  for (const [attempt, steeringDeg] of [45, -45].entries()) {
    await eventually(() => expect(sessions[attempt].messages('/vehicle/brake/report')).not.toEqual([]));
    const server = sessions[attempt];
    expect(server.received).toContainEqual({
      op: 'advertise',
      topic: '/vehicle/brake/report',
      type: 'ds_dbw_msgs/msg/BrakeReport',
    });
    expect(operations(server, 'subscribe').map(({ topic }) => topic)).toContain('/vehicle/steering/cmd');
    server.publish('enable');
    await eventually(() => {
      const msg = { cmd: steeringDeg, cmd_rate: Infinity, cmd_type: 2, enable: true };
      server.socket.send(
        new Encoder({ useRecords: false }).encode({ op: 'publish', topic: '/vehicle/steering/cmd', msg }),
      );
      expect(server.messages('/vehicle/steering/report').at(-1).cmd).toBe(steeringDeg);
    });
    expect((await server.call('/furrow/resume')).values).toMatchObject({ success: true });
    expect(server.messages('/vehicle/brake/report')[0]).toMatchObject({ limit_value: Infinity });
    expect(server.messages('/vehicle/steering/report')[0].actuator_temp).toBeNaN();
    await eventually(() => expect(server.messages('/rosout').at(-1).msg).toMatch(/^Timeout.*ROS or rosbridge_server/));
    server.socket.terminate();
  }
});

test('sends only what a node listens to, gives a late node a first report, and withdraws on leaving', async () => {
  const subscribers = { '/clock': ['/early'] };
  const { run, server } = await joined({ subscribers }, { delivery: 'lockstep' } as object);
  await eventually(() => expect(run.status().clients[0].subscribes).toEqual(['/clock', '/rosout']));
  server.received.length = 0;
  await server.step(60);
  expect(new Set(operations(server, 'publish').map(({ topic }) => topic))).toEqual(new Set(['/clock']));

  subscribers['/furrow/odom'] = ['/late'];
  await eventually(() => expect(server.messages('/furrow/odom')[0].header.stamp).toEqual({ sec: 0, nanosec: 5e8 }));
  await run.stop();
  expect(operations(server, 'unadvertise_service').map(({ service }) => service)).toEqual(
    ['step', 'pause', 'resume', 'reset'].map((name) => `/furrow/${name}`),
  );
  // The stock server drops its queue on a close, so Furrow must first see that it has been worked through.
  const last = server.received.findLastIndex(({ op }) => op === 'unadvertise');
  expect(server.received[last + 1]).toMatchObject({ op: 'call_service' });
  expect(server.messages('/rosout').map(({ msg }) => msg)).toEqual(['The run has ended.']);
});

test('waits for a controller and not for the server, says that none commands, and sees it go', async () => {
  const publishers = {};
  const graph = { publishers, subscribers: { '/clock': ['/node'] } };
  const { run, server } = await joined(graph, { bridge: { waitForController: true } });
  await eventually(() => expect(run.status().hints.map(({ id }) => id)).toEqual(['no-command']));
  const times = server.messages('/clock').map(({ clock }) => clock.sec + clock.nanosec);
  expect([times.length > 2, Math.max(...times)]).toEqual([true, 0]);

  // A node on simulated time sends nothing until the clock moves.
  publishers['/vehicle/ulc/cmd'] = ['/node'];
  await eventually(() => expect(server.messages('/clock').at(-1).clock.nanosec).toBeGreaterThan(0));
  delete publishers['/vehicle/ulc/cmd'];
  await eventually(() => expect(run.status().controller).toBe('gone'));
});
