/** What the panels ask of a saved run. */
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Fate } from '../../core/kernel/fates.ts';
import { Command, COMMAND_WIDTH } from '../../core/link/record.ts';
import type { Condition } from '../../core/kernel/events.ts';
import { Simulation } from '../../core/run/simulation.ts';
import { runOfSamples, saveRun, setupFrom, temporaryStore } from '../store/store.fixture.ts';
import { prepareRun } from './prepare.ts';
import { Replay, replayOf } from './replay.ts';
import { readSamples, readSeries } from './samples.ts';
import { nextFrameBoundary, search } from './search.ts';
import { startRecording } from './start.ts';
import { rangeStatistics } from './statistics.ts';
import { readTraffic } from './traffic.ts';

const replayOfScenario = async (scenario: object): Promise<Replay> =>
  new Replay(await saveRun(temporaryStore(), scenario));
const replayOfSamples = (samples: ArrayLike<number>): Replay => new Replay(runOfSamples(temporaryStore(), samples));

/** Frame 60 lasts 250 ms, and so runs the 12 steps that the cap allows: 121 to 132. The last of them times out. */
const HITCH = { durationS: 3, delivery: 'per-frame', host: { stalls: [{ atS: 1, ms: 250 }] } };

describe('samples', () => {
  test('a value that is not a channel is plotted by replay', async () => {
    const replay = await replayOfScenario({ durationS: 25 });
    const keys = ['state.vehicle.steps', 'state.nothing', 'nothing', 'timing.timeoutS'];
    const { firstStep, bucketSteps, envelopes } = await readSeries(replay, {
      keys,
      from: 1100,
      to: Number.MAX_SAFE_INTEGER,
      buckets: 2,
    });
    expect([firstStep, bucketSteps]).toEqual([800, 800]);
    expect(envelopes).toEqual([
      { min: Float32Array.of(800, 1600, 2400), max: Float32Array.of(1599, 2399, 3000) },
      null,
      null,
      { min: new Float32Array(3).fill(0.1), max: new Float32Array(3).fill(0.1) },
    ]);
  });

  test('such a value costs only the steps that were not replayed before, even where it has no number', async () => {
    const store = temporaryStore();
    const { writer, start } = prepareRun(store, { setup: setupFrom() });
    onTestFinished(() => writer.close());
    const { sim, recorder } = await startRecording(start, { tape: writer.run.tape() });
    const step = vi.spyOn(Simulation.prototype, 'step');
    onTestFinished(() => step.mockRestore());
    const chartTo = async (last: number, replay = replayOf(store, writer.id)): Promise<[number, number]> => {
      for (; sim.steps < last; recorder.step()) if (recorder.full) writer.append(recorder.take());
      writer.append(recorder.take());
      step.mockClear();
      const keys = ['state.vehicle.steps', 'state.nothing'];
      const [values] = await readSamples(replay, { keys, from: 0, to: last, stride: 1 });
      return [values!.filter((value, row) => value === row).length, step.mock.calls.length];
    };

    await chartTo(1300);
    expect(await chartTo(1310)).toEqual([1311, 10]);
    expect(await chartTo(1310, new Replay(store.run(writer.id)))).toEqual([1311, 0]);
  });

  test('a stride holds across the pieces in which a run is read', async () => {
    const replay = replayOfSamples(Array.from({ length: 50_000 }, (_, step) => step));
    const [picked] = await readSamples(replay, { keys: ['a'], from: 5, to: 1e9, stride: 7001 });
    expect([...picked!]).toEqual([5, 7006, 14_007, 21_008, 28_009, 35_010, 42_011, 49_012]);
  });
});

describe('searching', () => {
  test('finds the nearest crossing strictly after or before a step', async () => {
    const samples = new Float32Array(12_000);
    for (const step of [1, 4801, 11_000]) samples[step] = 2;
    const replay = replayOfSamples(samples);
    const find = (direction: 'above' | 'below', step: number, way: 'forward' | 'backward'): Promise<number | null> =>
      search(replay, [{ kind: 'crossing', channel: 'a', threshold: 1, direction }], step, way);
    const after = [0, 1, 4800, 4801, 11_000].map((step) => find('above', step, 'forward'));
    const before = [11_999, 11_001, 4802, 2].map((step) => find('below', step, 'backward'));
    expect(await Promise.all(after)).toEqual([1, 4801, 4801, 11_000, null]);
    expect(await Promise.all(before)).toEqual([11_001, 4802, 2, null]);
  });

  test('takes the nearest of several conditions', async () => {
    const replay = await replayOfScenario(HITCH);
    const conditions: Condition[] = [
      { kind: 'event', event: 'timeout' },
      { kind: 'step', step: 200 },
      { kind: 'step', step: 9999 },
    ];
    const forward = [0, 132, 200].map((step) => search(replay, conditions, step, 'forward'));
    const backward = [360, 200, 132].map((step) => search(replay, conditions, step, 'backward'));
    expect(await Promise.all([...forward, ...backward])).toEqual([132, 200, null, 200, 132, null]);
  });

  test('frames are two steps apart at 60 Hz, but for the long one', async () => {
    const { run } = await replayOfScenario(HITCH);
    const forward = [0, 119, 120, 125, 359, 360].map((step) => nextFrameBoundary(run, step, 'forward'));
    const backward = [0, 1, 120, 121, 132, 133].map((step) => nextFrameBoundary(run, step, 'backward'));
    expect(forward).toEqual([2, 120, 132, 132, 360, null]);
    expect(backward).toEqual([null, 0, 118, 120, 120, 132]);
  });
});

describe('a range', () => {
  test('has the statistics of its raw samples, without NaN', async () => {
    const { channels } = await rangeStatistics(replayOfSamples([9, 3, NaN, -4, 1, 9]), ['a', 'b'], 1, 4);
    const extremes = { min: -4, minStep: 3, max: 3, maxStep: 1 };
    expect(channels).toEqual([
      {
        key: 'a',
        samples: 3,
        ...extremes,
        mean: 0,
        sum: 0,
        rms: Math.sqrt(26 / 3),
        deviation: expect.closeTo(Math.sqrt(26 / 3), 12),
        first: 3,
        last: 1,
      },
      null,
    ]);
  });

  test('counts the commands that an outage lost, and the gap that it left', async () => {
    const replay = await replayOfScenario({ durationS: 3, link: { delayMs: 30, outages: [{ atS: 1.01, ms: 200 }] } });
    const { commands, events } = await rangeStatistics(replay, [], 0, 9999);
    // At 50 Hz, 200 ms holds ten commands, and the two around them are 220 ms apart.
    expect(commands.fates).toMatchObject({ lost: 10 });
    expect(commands.fates).toEqual(replay.run.summary().timing.fates);
    expect(Math.abs(commands.longestGap!.ms - 220)).toBeLessThan(1000 / 120);
    expect(commands.latency.link.p50Ms).toBeCloseTo(30);
    expect(commands.latency.total.counts.reduce((sum, count) => sum + count)).toBe(commands.fates.applied);
    expect(events).toMatchObject({ timeout: 1 });
    expect((await rangeStatistics(replay, [], 200, 319)).commands).toMatchObject({ sent: 50, fates: { applied: 50 } });
  });

  test('at the head of a paused run has the commands that are still in flight', async () => {
    const { writer, start } = prepareRun(temporaryStore(), { setup: setupFrom({ link: { delayMs: 500 } }) });
    const { sim, recorder } = await startRecording(start, { tape: writer.run.tape() });
    while (sim.steps < 120) recorder.step();
    writer.append(recorder.take());
    const { commands } = readTraffic(new Replay(writer.run), 0, 200, 100);
    writer.close();

    const column = (index: number): number[] => [...commands.filter((_, at) => at % COMMAND_WIDTH === index)];
    const { sent, fates } = sim.summary().timing;
    expect(column(Command.id)).toEqual([...Array(sent).keys()]);
    expect(column(Command.fate).filter((fate) => fate === Fate.inFlight)).toHaveLength(fates['in-flight']);
    expect(fates['in-flight']).toBeGreaterThanOrEqual(25);
  });

  test('has the commands that were still on their way when it began', async () => {
    const replay = await replayOfScenario({ durationS: 30, link: { delayMs: 500 } });
    const { commands, frames, truncated } = readTraffic(replay, 2900, 2910, 100);
    const steps = commands.filter((_, at) => at % COMMAND_WIDTH === Command.step);
    // Half a second of commands is 25, and the eleven steps see about five more made.
    expect(steps[0]).toBeGreaterThanOrEqual(2900);
    expect(steps[0]).toBeLessThan(2903);
    expect(Math.abs(steps.length - 30)).toBeLessThanOrEqual(1);
    expect([frames.length > 0, truncated, readTraffic(replay, 0, 3600, 100).truncated]).toEqual([true, false, true]);
  });
});
