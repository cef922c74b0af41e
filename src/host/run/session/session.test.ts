import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CHANNELS } from '../../../core/run/channels.ts';
import { Recorder } from '../../../core/run/recorder.ts';
import { simulationOf, stepTo } from '../../../core/run/run.fixture.ts';
import { Playback } from './pacer.ts';
import { Session } from './session.ts';

const HITCH = { durationS: 12, delivery: 'per-frame', host: { stalls: [{ atS: 1, ms: 250 }] } };

function open(options = {}) {
  const batches = [];
  const reports = [];
  const session = new Session({
    runId: 'run',
    recorder: new Recorder(simulationOf(HITCH)),
    save: (batch) => batches.push(batch),
    report: (status) => reports.push(status),
    ...options,
  });
  const playOn = async () => {
    reports.length = 0;
    session.setSpeed(null);
    session.play();
    await vi.waitUntil(() => reports.at(-1) && reports.at(-1).state !== 'running', { timeout: 30_000, interval: 5 });
    return reports.at(-1);
  };
  return { session, batches, playOn };
}

it('ends on the hash of a free run however it is stepped, and saves each row once', async () => {
  const { session, batches, playOn } = open();
  await session.step('tick', 1);
  await session.step('frame', 1);
  expect(session.status()).toMatchObject({ state: 'paused', step: 2 });
  await session.step('frame', 60);
  expect(session.status().step).toBe(132);
  session.flush();

  expect(await playOn()).toMatchObject({ state: 'ended', step: 1440 });
  expect(batches.at(-1).summary.stateHash).toBe(stepTo(simulationOf(HITCH)).stateHash());
  expect(batches.reduce((rows, { channels }) => rows + channels.length / CHANNELS.length, 0)).toBe(1441);
  expect(batches.flatMap(({ keyframe }) => keyframe?.step ?? [])).toEqual([0, 1200]);
});

it.each([
  [{ kind: 'event', event: 'timeout' }, 132],
  [{ kind: 'event', event: 'skip' }, 121],
  [{ kind: 'step', step: 77 }, 77],
  // The age first exceeds 0.08 s at the tenth step of the long frame.
  [{ kind: 'crossing', channel: 'timing.commandAgeS', threshold: 0.08, direction: 'above' }, 130],
])('stops for %j at step %d, and goes on from there', async (condition, step) => {
  const { session, playOn } = open();
  session.setBreakpoints([condition]);
  expect(await playOn()).toMatchObject({ state: 'paused', step, stoppedBy: condition });
  expect(await playOn()).toMatchObject({ state: 'ended', stoppedBy: null });
});

it('gives up a long step when told to pause', async () => {
  const { session } = open({ recorder: new Recorder(simulationOf({ durationS: 86_400 })) });
  const stepping = session.step('tick', 1e9);
  session.pause();
  const { step } = session.status();
  await stepping;
  expect(session.status()).toMatchObject({ state: 'paused', step });
});

describe('playback', () => {
  it('takes steps at the chosen speed, and drops what a long hold-up owes', () => {
    let [nowS, steps] = [0, 0];
    const playback = new Playback(
      simulationOf({ host: { stepHz: 128 } }),
      () => steps++,
      () => nowS,
    );
    playback.setSpeed(0.25);
    const stepsAfter = (seconds) => {
      [nowS, steps] = [nowS + seconds, 0];
      while (playback.update() === 0);
      return steps;
    };
    expect([stepsAfter(0), stepsAfter(0.25), playback.behindS]).toEqual([0, 8, 0]);
    expect([stepsAfter(10), playback.behindS]).toEqual([17, 2.5 - 17 / 128]);
  });

  it('can be paused after one slow step, however many are due', () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const step = vi.fn(() => vi.advanceTimersByTime(1000));
    const playback = new Playback(simulationOf({}), step);
    playback.setSpeed(1);
    playback.update();
    vi.advanceTimersByTime(400);
    expect(playback.update()).toBe(0);
    playback.setPaused(true);
    playback.update();
    expect(step).toHaveBeenCalledTimes(1);
  });
});
