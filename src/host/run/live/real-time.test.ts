/** The real-time pacer on a fake clock, with a perfect 50 Hz controller. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Edge, Message, MESSAGE_WIDTH } from '../../../core/link/message.ts';
import { Frame, FRAME_WIDTH } from '../../../core/run/batch.ts';
import { Recorder } from '../../../core/run/recorder.ts';
import { Simulation } from '../../../core/run/simulation.ts';
import { MemoryTape } from '../../../core/run/tape.ts';
import { commandRow } from '../../../core/ros/commands.ts';
import type { Session } from '../session/session.ts';
import { setupFrom } from '../../store/store.fixture.ts';
import { Feed } from '../../bridge/feed.ts';
import { RealTime } from './real-time.ts';

class Rig {
  readonly feed = new Feed();
  readonly sim: Simulation;
  readonly recorder: Recorder;
  readonly pacer: RealTime;
  nowS = 1000;
  #sentS = 1000;

  constructor(scenario: object) {
    this.sim = new Simulation(setupFrom({ controller: { kind: 'bridge' }, ...scenario }), { tape: this.feed.tape });
    this.recorder = new Recorder(this.sim);
    const bridge = { post: (): void => undefined, poll: (): void => this.receive() };
    const parts = { session: { sim: this.sim } as Session, feed: this.feed, bridge, step: () => this.recorder.step() };
    const clock = { nowS: () => this.nowS, block: (seconds: number) => void (this.nowS += Math.max(0, seconds)) };
    this.pacer = new RealTime({ ...parts, hasClient: () => true, isBacklogged: () => false }, clock);
    this.pacer.command({ kind: 'command', stampS: this.nowS, row: commandRow('enable', {})! });
  }

  receive(): void {
    for (; this.#sentS <= this.nowS; this.#sentS += 0.02) {
      this.pacer.command({
        kind: 'command',
        stampS: this.#sentS,
        row: commandRow('ulc', { cmd: 3, cmd_type: 1, enable: true })!,
      });
    }
  }

  play(seconds: number): void {
    this.pacer.setPaused(false);
    for (const untilS = this.nowS + seconds; this.nowS < untilS;) {
      const waitMs = this.pacer.update();
      this.nowS += Math.ceil(waitMs) / 1000;
    }
    this.pacer.setPaused(true);
  }

  replayedHash(): string {
    const { frames } = this.recorder.take();
    const tape = new MemoryTape(this.feed.takeUnsaved(this.sim));
    for (let at = 0; at < frames.length; at += FRAME_WIDTH) tape.pushFrame(frames[at + Frame.endS]);
    const replay = new Simulation(this.sim.setup, { tape });
    while (replay.steps < this.sim.steps) replay.step();
    return replay.stateHash();
  }
}

test.each([
  ['per-frame', 1],
  ['timed', 0],
])('a 250 ms stall under %s gives %d timeouts', (delivery, timeoutCount) => {
  const rig = new Rig({ delivery, host: { stalls: [{ atS: 0.5, ms: 250 }] } });
  rig.play(1);
  expect(rig.sim.summary().timing).toMatchObject({ timeoutCount, discardedS: 0.15 });
});

test('a stall that is injected in mid-run blocks once', () => {
  const rig = new Rig({ delivery: 'per-frame' });
  rig.play(0.3);
  rig.sim.inject('host-stall', 250);
  rig.play(0.5);
  rig.sim.inject('outage', 1);
  rig.play(0.5);
  expect(rig.sim.summary().timing).toMatchObject({ timeoutCount: 1, discardedS: 0.15 });
});

test('no mix of playing, pausing and stepping times out, and each replays', async () => {
  const acts = fc.array(fc.tuple(fc.double({ min: 0, max: 0.2, noNaN: true }), fc.nat(3), fc.nat(30)), {
    maxLength: 8,
  });
  const scenario = fc.record({
    delivery: fc.constantFrom('timed', 'per-frame', 'buffered'),
    link: fc.record({ delayMs: fc.constantFrom(0, 40) }),
    host: fc.record({ timeScale: fc.constantFrom(1, 0.3), frameHz: fc.constantFrom(60, 144) }),
  });
  await fc.assert(
    fc.property(scenario, acts, (settings, script) => {
      const rig = new Rig(settings);
      for (const [playS, pauseS, steps] of script) {
        rig.play(playS);
        rig.nowS += pauseS;
        rig.receive();
        for (let step = 0; step < steps; step++) rig.pacer.stepPaused();
      }
      expect(rig.sim.summary().timing.timeouts).toEqual([]);
      expect(rig.replayedHash()).toBe(rig.sim.stateHash());
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a pause keeps the newest message of each topic, with any clear, and the requests in order', () => {
  const { feed, sim } = new Rig({});
  const rows = [
    commandRow('ulc', { cmd: 1, clear: true }),
    commandRow('disable', {}),
    commandRow('enable', {}),
    commandRow('ulc', { cmd: 2 }),
  ];
  for (const row of rows) feed.hold(row!, 0);
  feed.release(0);
  const kept = feed.takeUnsaved(sim);
  expect([0, 1, 2].map((row) => kept[row * MESSAGE_WIDTH + Message.edges])).toEqual([Edge.disable, Edge.enable, 8]);
  expect([kept.length, kept[2 * MESSAGE_WIDTH + Message.ulcCmd]]).toEqual([3 * MESSAGE_WIDTH, 2]);
});
