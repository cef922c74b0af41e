import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Edge } from '../link/message.ts';
import { check, commandsOf, faultyScenario, simulationOf, stepTo, timingOf } from './run.fixture.ts';

const POLICIES = ['timed', 'per-frame', 'buffered', 'lockstep'];

describe('six frames of 1/60 s, one of 100 ms, and six more', () => {
  /** Steps count from 0 here. The first command is made at 20 ms, so the example is shifted by one period: 12 steps. */
  function stepsWhere(channel, delivery, phaseMs) {
    const host = { stalls: [{ atS: 0.2, ms: 100 }] };
    const sim = simulationOf({ durationS: 48 / 120, delivery, host, link: { delayMs: phaseMs } });
    const steps = [];
    stepTo(sim, Infinity, () => sim.read(channel) && steps.push(sim.steps - 13));
    return steps.filter((step) => step >= 2);
  }

  it('bunches under per-frame delivery', () => {
    expect(stepsWhere('timing.fresh', 'per-frame', 19)).toEqual([2, 4, 6, 8, 10, 12, 26, 28, 30, 32, 34]);
    expect(stepsWhere('timing.timedOut', 'per-frame', 19)).toEqual([23, 24, 25]);
    expect(stepsWhere('timing.timedOut', 'per-frame', 5)).toEqual([23]);
  });

  it('keeps the spacing under timed delivery', () => {
    expect(stepsWhere('timing.fresh', 'timed', 19)).toEqual([3, 5, 7, 10, 12, 15, 17, 19, 22, 24, 27, 29, 31, 34]);
    expect(stepsWhere('timing.timedOut', 'timed', 19)).toEqual([]);
  });
});

it('trips per-frame delivery, and never timed, on a stall of 105 to 1000 ms at any phase', async () => {
  const phaseMs = fc.double({ min: 0, max: 20, noNaN: true });
  await check(
    fc.property(fc.integer({ min: 105, max: 1000 }), phaseMs, (ms, delayMs) => {
      const scenario = { durationS: 1, link: { delayMs }, host: { stalls: [{ atS: 0.5, ms }] } };
      expect(timingOf({ ...scenario, delivery: 'per-frame' }).timeouts).toMatchObject([{ cause: 'delivery' }]);
      expect(timingOf(scenario)).toMatchObject({ timeoutCount: 0, hiddenSilences: [] });
    }),
    100,
  );
});

it.each(['timed', 'per-frame'])('trips %s delivery on an outage of 150 ms', (delivery) => {
  const { timeouts } = timingOf({ durationS: 1, delivery, link: { outages: [{ atS: 0.5, ms: 150 }] } });
  expect(timeouts).toMatchObject([{ cause: 'link' }]);
});

it('discards what a 250 ms frame owes beyond twelve steps', () => {
  expect(timingOf({ durationS: 2, host: { stalls: [{ atS: 1, ms: 250 }] } }).discardedS).toBe(0.15);
});

it.each(['timed', 'buffered', 'lockstep'])('is quiet on a perfect link under %s', (delivery) => {
  const timing = timingOf({ durationS: 60, delivery });
  expect(timing).toMatchObject({
    repeatedTicks: 0,
    skippedCommands: 0,
    skippedCycles: 0,
    timeoutCount: 0,
    discardedS: 0,
  });
  expect(timing.fates.applied + timing.fates['in-flight']).toBe(timing.sent);
});

it.each([-0.03, 0.03])('absorbs a clock drift of %d only when paced', (clockDrift) => {
  const lostInSecondMinute = (pacing) => {
    const sim = simulationOf({
      durationS: 90,
      delivery: 'buffered',
      link: { delayMs: 30 },
      buffer: { clockDrift, pacing },
    });
    const lost = () => sim.read('state.buffer.repeatedTicks') + sim.read('state.buffer.skippedSamples');
    const settled = (stepTo(sim, 30 * 120), lost());
    return (stepTo(sim), lost()) - settled;
  };
  expect(lostInSecondMinute(true)).toBeLessThanOrEqual(5);
  expect(lostInSecondMinute(false)).toBeGreaterThan(100);
});

it('lets stalls and delay cost only wall time in lockstep', () => {
  const clean = { durationS: 5, delivery: 'lockstep', controller: { kind: 'path', waypoints: [{ xM: 20, yM: 10 }] } };
  const stalls = [{ atS: 1, ms: 500 }];
  const controller = { ...clean.controller, workMs: 30, stalls: [{ atS: 3, ms: 400 }] };
  const slow = stepTo(simulationOf({ ...clean, controller, link: { delayMs: 40, jitterMs: 20 }, host: { stalls } }));
  expect(slow.stateHash()).toBe(stepTo(simulationOf(clean)).stateHash());
  // Each of 249 commands is waited for through 30 ms of work and at least 40 ms of link.
  expect(slow.read('host.wallS')).toBeGreaterThan(5 + 0.5 + 249 * 0.06);
});

it.each(POLICIES)('under %s, makes one event of 60 s of silence and then recovers', (delivery) => {
  const sim = stepTo(simulationOf({ durationS: 80, delivery, link: { outages: [{ atS: 5, ms: 60_000 }] } }));
  const { timing, vehicle } = sim.summary();
  expect(timing.timeouts).toMatchObject([{ cause: 'link', subsystems: ['steering', 'ulc'] }]);
  expect(Math.abs(timing.timeouts[0].durationS - 59.9)).toBeLessThan(0.15);
  expect(Math.abs(vehicle.speedMps - 3)).toBeLessThan(0.1);
});

it('gives every command one fate, applies them in order, and fires no edge twice', async () => {
  await check(
    fc.property(faultyScenario, (scenario) => {
      const sim = simulationOf(scenario);
      const fired = { gear: 0, driveMode: 0, clear: 0 };
      const commands = commandsOf(sim, ({ assembly }) => {
        const { inbox } = assembly.transport;
        fired.gear += inbox.gearRequest !== 0;
        fired.driveMode += inbox.driveModeRequest !== 0;
        fired.clear += inbox.steering.clear;
      });
      const { sent, fates } = sim.summary().timing;
      expect(commands.length).toBe(sent);
      for (const [name, count] of Object.entries(fates)) {
        expect(commands.filter(({ fate }) => fate === name).length).toBe(count);
      }
      expect(Object.values(fates).reduce((sum, count) => sum + count)).toBe(sent);

      const applied = commands.filter(({ fate }) => fate === 'applied');
      const disordered = applied.filter((later, i) => i > 0 && later.step <= applied[i - 1].step);
      const acausal = applied.filter((c) => !(c.sentS <= c.arrivedS && c.arrivedS <= c.readS && c.readStep < c.step));
      expect([disordered, acausal]).toEqual([[], []]);
      expect(Math.max(...Object.values(fired))).toBeLessThanOrEqual(1);
      if (applied.some(({ edges }) => edges & Edge.gear) && scenario.delivery !== 'buffered')
        expect(fired.gear).toBe(1);
    }),
    150,
  );
});

it('carries a gear request through heavy loss under buffered delivery', () => {
  for (let seed = 1; seed <= 20; seed++) {
    const controller = { kind: 'script', speedMps: 0, script: [{ atS: 1, gear: 'H' }] };
    const sim = stepTo(simulationOf({ seed, durationS: 3, delivery: 'buffered', controller, link: { loss: 0.3 } }));
    expect(sim.events.filter(({ kind }) => kind === 'gear')).toMatchObject([{ title: 'Shifted from L to H' }]);
  }
});

it('counts the queue that a long frame leaves, and its low water', () => {
  // Commands come every 20 ms from 1 s to 1.1 s, and fall due at the long frame's steps 0, 3, 5, 7, 10 and 12.
  const sim = simulationOf({ durationS: 2, host: { stalls: [{ atS: 1, ms: 100 }] } });
  const depths = [];
  stepTo(sim, Infinity, () => depths.push(sim.read('timing.queueDepth')));
  expect(depths.slice(120, 132)).toEqual([6, 5, 5, 5, 4, 4, 3, 3, 2, 2, 2, 1]);
  expect(sim.summary().timing).toMatchObject({ maxQueueDepth: 6, lowWater: 0 });
  // Pacing steers for the cushion, and a low water is a whole number.
  const paced = stepTo(simulationOf({ durationS: 30, delivery: 'buffered', buffer: { cushion: 4 } }));
  expect(paced.read('pacing.target')).toBeGreaterThanOrEqual(4);
  expect(Math.abs(paced.read('timing.lowWater') - paced.read('pacing.target'))).toBeLessThanOrEqual(1);
});
