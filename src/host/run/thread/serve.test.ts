/** Whole live runs: a real socket, the real threads and a real store. */
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { Command, COMMAND_WIDTH } from '../../../core/link/record.ts';
import { Frame, FRAME_WIDTH } from '../../../core/run/batch.ts';
import type { RunSummary } from '../../../protocol/library.ts';
import { prepareBranch } from '../prepare.ts';
import { Replay } from '../replay.ts';
import { runToEnd } from '../run.ts';
import type { SavedRun } from '../../store/saved-run.ts';
import { Client, eventually, runExample, served, type Served } from '../../bridge/bridge.fixture.ts';
import { lockstepRun } from '../live/live.fixture.ts';

const LOCKSTEP = { delivery: 'lockstep', durationS: 100 };
const WAIT = { waitForController: true };

function replayedHash({ store }: Served, { id, steps }: RunSummary): string {
  return new Replay(store.run(id!)).at(steps).stateHash();
}

function rowsOf(cells: Float64Array, width: number): Float64Array[] {
  return Array.from({ length: cells.length / width }, (_, row) => cells.subarray(row * width, (row + 1) * width));
}

/**
 * Has the real-time example drive until the saved run passes `check`, and then stops it. A busy computer can silence
 * the client at any moment, so these runs have no fixed length: they go on until they have shown what is asked.
 */
async function driveUntil(run: Served, check: (saved: SavedRun) => void): Promise<RunSummary> {
  const driving = runExample('realtime.ts', run.address);
  const saved = run.store.run('1');
  await Promise.race([vi.waitFor(() => check(saved), { timeout: 50_000, interval: 100 }), driving]);
  const summary = await run.stop();
  await driving;
  return summary;
}

/** The frames of 250 ms or more through which, and for a while on either side, commands were stamped steadily. */
function steadyStalls(saved: SavedRun): Float64Array[] {
  const frames = rowsOf(saved.frames(0, Infinity), FRAME_WIDTH);
  const stampsS = rowsOf(saved.commands(0, Infinity), COMMAND_WIDTH).map((command) => command[Command.arrivedS]);
  return frames.filter((frame, index) => {
    const [before, after] = [frames[index - 1], frames[index + 2]];
    if (!before || !after || frame[Frame.endS] - frame[Frame.startS] < 0.25) return false;
    const [fromS, toS] = [before[Frame.startS] - 0.05, after[Frame.endS] + 0.05];
    const marksS = [fromS, ...stampsS.filter((atS) => atS > fromS && atS < toS), toS];
    return marksS.every((atS, mark) => mark === 0 || atS - marksS[mark - 1] < 0.07);
  });
}

describe('roslib in another process', () => {
  test('drives in real time, and the run replays and branches without it', async () => {
    const start = { yM: 3, yawRad: -0.2, speedMps: 3 };
    const run = await served({ durationS: 100, vehicle: { start }, link: { delayMs: 20 }, bridge: WAIT });
    // Left alone, it would cross the lane at 0.2 rad. The client steers only by the odometry that it is sent.
    const summary = await driveUntil(run, (saved) => {
      const { yM, yawRad, speedMps } = saved.summary().vehicle;
      expect([Math.abs(yM - 2) < 0.4, Math.abs(yawRad) < 0.08, Math.abs(speedMps - 3) < 0.5]).toEqual([
        true,
        true,
        true,
      ]);
    });
    expect(summary.timing.latency.link.p50Ms).toBeCloseTo(20, 0);
    expect(replayedHash(run, summary)).toBe(summary.stateHash);

    const branch = (settings: Record<string, unknown>): Promise<RunSummary> =>
      runToEnd(prepareBranch(run.store, { runId: summary.id!, step: 30, settings, sameArrivals: true }));
    expect((await branch({})).stateHash).toBe(summary.stateHash);
    const buffered = await branch({ delivery: 'buffered' });
    expect(buffered.stateHash).not.toBe(summary.stateHash);
    expect(buffered.vehicle.yawRad).toBeGreaterThan(-0.15);
  });

  test('drives in lockstep to the end of the run', async () => {
    const run = await served({ delivery: 'lockstep', durationS: 15 });
    await runExample('lockstep.ts', run.address);
    const summary = await run.done;
    expect(summary).toMatchObject({ steps: 1800, ending: 'duration', timing: { timeoutCount: 0 } });
    expect(summary.vehicle.yM).toBeCloseTo(2, 1);
    expect(replayedHash(run, summary)).toBe(summary.stateHash);
  });

  test.each([
    ['per-frame', ['delivery']],
    ['timed', []],
  ])('under %s, blocking the simulation thread for 250 ms gives the timeouts %j', async (delivery, causes) => {
    const stalls = Array.from({ length: 100 }, (_, index) => ({ atS: 0.3 + 0.5 * index, ms: 250 }));
    const run = await served({ delivery, durationS: 100, host: { stalls }, bridge: WAIT });
    // If the block bunched the stamps, no stall would ever be steady.
    const { timing } = await driveUntil(run, (saved) => expect(steadyStalls(saved)).not.toEqual([]));
    const firstStep = steadyStalls(run.store.run('1'))[0][Frame.firstStep];
    const during = timing.timeouts.filter(({ step }) => step > firstStep && step <= firstStep + 14);
    expect(during.map(({ cause }) => cause)).toEqual(causes);
  });
});

describe('lockstep', () => {
  test("a branch of a branch also ends where the recording does, and keeps the client's signals", async () => {
    const run = await served(LOCKSTEP);
    const client = await Client.connect(run.address);
    await client.step(8);
    client.send({ op: 'publish', topic: '/debug/cte', msg: { data: 0.5 } });
    await client.step(2);
    let summary = await run.stop();
    for (const step of [4, 6, 2]) {
      summary = await runToEnd(
        prepareBranch(run.store, { runId: summary.id!, step, settings: {}, sameArrivals: false }),
      );
      expect(summary.steps).toBe(10);
      expect(new Replay(run.store.run(summary.id!)).at(10).read('user.debug.cte')).toBe(0.5);
    }
  });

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
    const slow = await drive((reply, cycle) => reply.then(() => sleep(cycle === 13 ? 150 : cycle % 2)));
    expect(hasty.vehicle.distanceM).toBeGreaterThan(0.01);
    expect(slow.stateHash).toBe(hasty.stateHash);
  });

  test('answers 10,000 step calls in a row, the last before it ends', async () => {
    const run = await served({ ...LOCKSTEP, durationS: 10_000 / 120 });
    const client = await Client.connect(run.address);
    let step = 0;
    while (step < 10_000 && (await client.step(1)).values.step === step + 1) step++;
    expect(step).toBe(10_000);
    expect(await run.done).toMatchObject({ steps: 10_000, status: 'finished' });
  });

  test('applies what came before a call at its first step, and reports before the reply', async () => {
    const run = await served(LOCKSTEP);
    const client = await Client.connect(run.address);
    client.send({ op: 'subscribe', topic: '/vehicle/steering/report' });
    client.publish('enable');
    client.drive(0, 90);
    const long = client.step(1800);
    client.drive(0, -90);
    expect((await long).values).toEqual({ step: 1800, timeS: 15 });
    const reports = client.messages('/vehicle/steering/report');
    expect(reports).toHaveLength(1 + 1500);
    expect(reports[1]).toMatchObject({ cmd: 90, enabled: true, actuator_temp: null });
    expect(reports.at(-1)).toMatchObject({ timeout: true, header: { stamp: { sec: 15, nanosec: 0 } } });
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

test('the clock of a real-time run stands still in a pause, and stepping through one causes no timeout', async () => {
  const run = await served({ durationS: 100, bridge: WAIT });
  const beganMs = performance.now();
  const client = await Client.connect(run.address);
  const reported = async (): Promise<void> => {
    const count = client.messages('/clock').length;
    await eventually(() => expect(client.messages('/clock').length).toBeGreaterThan(count + 2));
  };
  client.send({ op: 'subscribe', topic: '/clock' });
  client.publish('enable');
  await reported();

  const { step } = (await client.call('/furrow/pause')).values;
  for (let cycle = 0; cycle < 15; cycle++) {
    client.drive(3);
    await client.step(2);
  }
  const pausedMs = performance.now();
  await sleep(300);
  const pauseMs = performance.now() - pausedMs;
  expect((await client.call('/furrow/resume')).values.step).toBe(step + 30);
  await reported();
  await client.call('/furrow/pause');
  const runningS = (performance.now() - beganMs - pauseMs) / 1000;

  const summary = await run.stop();
  expect(summary.timing.timeouts.filter((timeout) => timeout.step <= step + 30)).toEqual([]);
  const lastFrame = rowsOf(run.store.run('1').frames(0, Infinity), FRAME_WIDTH).at(-1)!;
  // The first single step need not wait for the real clock.
  expect(lastFrame[Frame.endS]).toBeLessThan(runningS + 2 / 120);
  expect(replayedHash(run, summary)).toBe(summary.stateHash);
});

test('a busy port names the remedy', async () => {
  const port = Number(new URL((await lockstepRun()).status().address).port);
  await expect(served({ bridge: { port } })).rejects.toThrow(
    `Port ${port} is in use, perhaps by rosbridge_server or another Furrow. Stop that, or choose another with --port`,
  );
});
