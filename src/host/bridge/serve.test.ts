/** Whole live runs: a real socket, the real threads and a real store. */
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Encoder } from 'cbor-x/encode';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { Command, COMMAND_WIDTH } from '../../core/link/record.ts';
import { Frame, FRAME_WIDTH } from '../../core/simulation/batch.ts';
import type { RunSummary } from '../../protocol/library.ts';
import { prepareBranch } from '../runs/prepare.ts';
import { Replay } from '../runs/replay.ts';
import { runToEnd } from '../runs/run.ts';
import { Client, eventually, runExample, served, type Served } from './bridge.fixture.ts';

const LOCKSTEP = { delivery: 'lockstep', durationS: 100 };
const WAIT = { waitForController: true };

function replayedHash({ store }: Served, { id, steps }: RunSummary): string {
  return new Replay(store.run(id!)).at(steps).stateHash();
}

/** A busy computer can really silence the client for 100 ms. That is the controller's timeout, not the delivery's. */
const falseTimeouts = ({ timing }: RunSummary): unknown[] =>
  timing.timeouts.filter(({ cause }) => cause !== 'controller');

describe('roslib in another process', () => {
  test('drives in real time, and the run replays and branches without it', async () => {
    const run = await served({
      durationS: 5,
      vehicle: { start: { speedMps: 3 } },
      link: { delayMs: 20 },
      bridge: WAIT,
    });
    await runExample('realtime.ts', run.address);
    const summary = await run.done;
    // The client steers only by the odometry that it is sent.
    expect(summary.vehicle.yM).toBeCloseTo(2, 0);
    expect(summary.vehicle.speedMps).toBeCloseTo(3, 0);
    expect(summary.timing.latency.link.p50Ms).toBeCloseTo(20, 0);
    expect(replayedHash(run, summary)).toBe(summary.stateHash);

    const branch = (settings: Record<string, unknown>): Promise<RunSummary> =>
      runToEnd(prepareBranch(run.store, { runId: summary.id!, step: 120, settings, sameArrivals: true }));
    expect((await branch({})).stateHash).toBe(summary.stateHash);
    const buffered = await branch({ delivery: 'buffered' });
    expect(buffered.stateHash).not.toBe(summary.stateHash);
    expect(buffered.vehicle.yM).toBeCloseTo(2, 0);
  });

  test('drives in lockstep to the end of the run', async () => {
    const run = await served({ delivery: 'lockstep', durationS: 15 });
    await runExample('lockstep.ts', run.address);
    const summary = await run.done;
    expect(summary).toMatchObject({ steps: 1800, ending: 'duration', timing: { timeoutCount: 0 } });
    expect(summary.vehicle.yM).toBeCloseTo(2, 1);
    expect(replayedHash(run, summary)).toBe(summary.stateHash);
  });

  test.each(['per-frame', 'timed'])(
    'under %s, with the simulation thread blocked for 250 ms',
    { retry: 2 },
    async (delivery) => {
      const run = await served({ delivery, durationS: 1.2, host: { stalls: [{ atS: 0.7, ms: 250 }] }, bridge: WAIT });
      await runExample('realtime.ts', run.address);
      const summary = await run.done;
      const saved = run.store.run(summary.id!);
      const rows = (cells: Float64Array, width: number): Float64Array[] =>
        Array.from({ length: cells.length / width }, (_, row) => cells.subarray(row * width, (row + 1) * width));
      const stall = rows(saved.frames(0, 1000), FRAME_WIDTH).find((frame) => frame[Frame.startS] >= 0.7)!;
      expect(stall[Frame.endS] - stall[Frame.startS]).toBeGreaterThanOrEqual(0.25);

      const stamps = rows(saved.commands(0, 1000), COMMAND_WIDTH).map(
        (command) => command[Command.arrivedS] - stall[Frame.startS],
      );
      for (const fromS of [0, 0.08, 0.16]) expect(stamps.some((atS) => atS > fromS && atS < fromS + 0.08)).toBe(true);

      const during = summary.timing.timeouts.filter(
        ({ step }) => step > stall[Frame.firstStep] && step <= stall[Frame.firstStep] + 14,
      );
      expect(during.map(({ cause }) => cause)).toEqual(delivery === 'timed' ? [] : ['delivery']);
    },
  );
});

describe('lockstep', () => {
  test('ends on the same hash whatever the wall delays, and however the steps are asked for', async () => {
    const drive = async (wait: (reply: Promise<unknown>, cycle: number) => unknown): Promise<RunSummary> => {
      const run = await served({ ...LOCKSTEP, durationS: 1, link: { delayMs: 5, jitterMs: 20, loss: 0.1 } });
      const client = await Client.connect(run.address);
      client.publish('enable');
      for (let cycle = 0; cycle < 40; cycle++) {
        client.drive(3, 5 * cycle);
        await wait(client.step(3), cycle);
      }
      return run.done;
    };
    const hasty = await drive(() => undefined);
    const slow = await drive((reply, cycle) => reply.then(() => sleep(cycle % 13 === 0 ? 150 : 1)));
    expect(hasty.vehicle.distanceM).toBeGreaterThan(0.01);
    expect(slow.stateHash).toBe(hasty.stateHash);
  });

  test('answers 10,000 step calls in a row, the last before it ends', async () => {
    const run = await served({ ...LOCKSTEP, durationS: 10_000 / 120 });
    const client = await Client.connect(run.address);
    for (let step = 1; step <= 10_000; step++) expect((await client.step(1)).values.step).toBe(step);
    expect(await run.done).toMatchObject({ steps: 10_000, status: 'finished' });
  });

  test('applies what came before a call at its first step, and reports before the reply', async () => {
    const run = await served(LOCKSTEP);
    const client = await Client.connect(run.address);
    client.send({ op: 'subscribe', topic: '/vehicle/steering/report' });
    client.publish('enable');
    client.drive(0, 90);
    const long = client.step(6000);
    client.drive(0, -90);
    expect((await long).values).toEqual({ step: 6000, timeS: 50 });
    const reports = client.messages('/vehicle/steering/report');
    expect(reports).toHaveLength(1 + 5000);
    expect(reports[1]).toMatchObject({ cmd: 90, enabled: true, actuator_temp: null });
    expect(reports.at(-1)).toMatchObject({ timeout: true, header: { stamp: { sec: 50, nanosec: 0 } } });
    await client.step(2);
    expect(client.messages('/vehicle/steering/report').at(-1).cmd).toBe(-90);
    expect((await run.stop()).timing.timeouts[0].cause).toBe('lockstep');
  });

  test('begins a new run on reset, over the same connection', async () => {
    const run = await served(LOCKSTEP);
    const client = await Client.connect(run.address);
    const episode = (): Promise<unknown> => (client.publish('enable'), client.drive(2), client.step(10));
    void episode();
    const reset = client.call('/furrow/reset');
    await episode();
    expect((await reset).values).toEqual({ step: 0, timeS: 0 });
    const last = await run.stop();
    expect(last).toMatchObject({ steps: 10, ending: 'stopped' });
    expect(run.store.list().map(({ summary }) => summary.stateHash)).toEqual([last.stateHash, last.stateHash]);
  });
});

test('pausing and stepping a real-time run cause no timeout', async () => {
  const run = await served({ durationS: 100, bridge: WAIT });
  const client = await Client.connect(run.address);
  client.publish('enable');
  let timer = setInterval(() => client.drive(3), 20);
  onTestFinished(() => clearInterval(timer));
  await sleep(200);
  const { step } = (await client.call('/furrow/pause')).values;
  expect((await client.step(40)).values.step).toBe(step + 40);
  clearInterval(timer);
  await sleep(400);
  timer = setInterval(() => client.drive(3), 20);
  client.drive(3);
  expect((await client.call('/furrow/resume')).values.step).toBe(step + 40);
  await sleep(200);
  const summary = await run.stop();
  expect(summary.steps).toBeGreaterThan(step + 40);
  expect(falseTimeouts(summary)).toEqual([]);
  expect(
    run.store
      .run(summary.id!)
      .columns(['timing.wallSilenceS'], step, step + 50)[0]!
      .every((s) => s < 0.4),
  ).toBe(true);
  expect(replayedHash(run, summary)).toBe(summary.stateHash);
});

test('a busy port names the remedy', async () => {
  const port = Number(new URL((await served(LOCKSTEP)).address).port);
  await expect(served({ bridge: { port } })).rejects.toThrow(
    `Port ${port} is in use, perhaps by rosbridge_server or another Furrow. Stop that, or choose another with --port`,
  );
});

test('in client mode it acts as the vehicle on a rosbridge_server, and reconnects', async () => {
  const mock = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  const sessions: Client[] = [];
  mock.on('connection', (socket) => sessions.push(new Client(socket)));
  onTestFinished(() => mock.close());
  await once(mock, 'listening');
  const run = await served({
    durationS: 100,
    bridge: { connect: `ws://127.0.0.1:${(mock.address() as AddressInfo).port}` },
  });
  expect(run.status().caution).toMatch(/Never share it with a real vehicle/);

  for (const [attempt, steeringDeg] of [45, -45].entries()) {
    await eventually(() => expect(sessions[attempt].messages('/vehicle/brake/report')).not.toEqual([]));
    const server = sessions[attempt];
    expect(server.received).toContainEqual({
      op: 'advertise',
      topic: '/vehicle/brake/report',
      type: 'ds_dbw_msgs/msg/BrakeReport',
    });
    expect(server.received).toContainEqual(
      expect.objectContaining({ op: 'subscribe', topic: '/vehicle/steering/cmd' }),
    );
    server.publish('enable');
    await eventually(() => {
      const msg = { cmd: steeringDeg, cmd_rate: Infinity, cmd_type: 2, enable: true };
      server.socket.send(
        new Encoder({ useRecords: false }).encode({ op: 'publish', topic: '/vehicle/steering/cmd', msg }),
      );
      expect(server.messages('/vehicle/steering/report').at(-1).cmd).toBe(steeringDeg);
    });
    expect((await server.call('/furrow/resume')).values).toMatchObject({ success: true });
    // The stock server drops a message that has a null in it.
    expect(JSON.stringify(server.received)).not.toContain('null');
    server.socket.terminate();
  }
});
