import { describe, expect, it } from 'vitest';
import { CycleRateWatch } from './cycle-rate-watch.ts';
import { CyclicTimer } from './cyclic-timer.ts';
import { GameLoop } from './game-loop.ts';

/** Runs a 20 ms loop for one cycle per entry of `work`, each of which gives the time at which its work ends. */
function run(work, wakeMs = (deadlineMs) => deadlineMs) {
  let nowNs = 0;
  const loop = new GameLoop(20_000, {
    nowNs: () => nowNs,
    sleepUntilNs: (deadlineNs) => (nowNs = 1e6 * wakeMs(deadlineNs / 1e6)),
  });
  const cycles = [];
  loop.addTask({
    execute({ skipped, elapsed }) {
      cycles.push([nowNs / 1e6, skipped, elapsed]);
      nowNs = Math.round(1e6 * work[cycles.length - 1](nowNs / 1e6, loop));
      if (cycles.length === work.length) loop.stop();
    },
  });
  loop.run();
  return { loop, cycles };
}

describe('GameLoop', () => {
  it('meets a deadline that is exactly now, and skips those that are past', () => {
    const { loop, cycles } = run([() => 40, () => 60.001, () => 187, () => 200]);
    expect(cycles).toEqual([
      [20, 0, 1],
      [40, 0, 2],
      [80, 1, 4],
      [200, 5, 10],
    ]);
    expect(loop.health()).toMatchObject({
      executedCycles: 4,
      skippedCycles: 6,
      targetHz: 50,
      achievedHz: 20,
      maxExecNs: 107e6,
      lastExecNs: 0,
    });
  });

  it('halves its rate for a 5% overrun', () => {
    expect(run(Array(3).fill((ms) => ms + 21)).cycles).toEqual([
      [20, 0, 1],
      [60, 1, 3],
      [100, 1, 5],
    ]);
  });

  it('runs a late cycle under its own index', () => {
    expect(
      run(
        Array(2).fill((ms) => ms + 1),
        (ms) => Math.max(ms, 75),
      ).cycles,
    ).toEqual([
      [75, 0, 1],
      [80, 2, 4],
    ]);
  });

  it('begins again at the wake-up after a new period, but not after the same one', () => {
    const setPeriod = (periodUs) => (ms, loop) => (loop.setPeriod(periodUs), ms);
    expect(run([setPeriod(20_000), setPeriod(5000), (ms) => ms, (ms) => ms]).cycles).toEqual([
      [20, 0, 1],
      [40, 0, 2],
      [60, 0, 1],
      [65, 0, 2],
    ]);
  });

  it.each([0, 0.5, 1e6])('refuses a period of %d µs', (periodUs) => {
    expect(() => new CyclicTimer(periodUs, { nowNs: () => 0 })).toThrow(RangeError);
  });
});

describe('CycleRateWatch', () => {
  function notices(skipsBySecond) {
    const watch = new CycleRateWatch();
    let skipped = 0;
    return [0, ...skipsBySecond].map((skips, second) => watch.read(50 * second - (skipped += skips), skipped, 50));
  }

  it('warns once after three low windows, and recovers after three good ones', () => {
    expect(
      notices([6, 6, 6, 6, 0, 0, 0])
        .map((notice, second) => notice && { second, ...notice })
        .filter(Boolean),
    ).toEqual([
      { second: 3, slow: true, achievedHz: 44 },
      { second: 7, slow: false, achievedHz: 50 },
    ]);
  });

  it('tolerates exactly a tenth, and a broken streak', () => {
    expect(notices([5, 5, 5, 5, 6, 6, 0, 6]).filter(Boolean)).toEqual([]);
  });
});
