import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Message, MESSAGE_WIDTH, Stream } from '../../link/message.ts';
import { branchInputs } from '../../run/branch.ts';
import { Recorder } from '../../run/recorder.ts';
import { simulationOf, stepTo, timingOf } from '../../run/run.fixture.ts';
import { Simulation } from '../../run/simulation.ts';
import { MemoryTape } from '../../run/tape.ts';
import { amendScenario } from '../../scenario/parse.ts';
import { audit, mixedFaults } from './oracle.fixture.ts';

const timeoutsOf = (sim) => sim.events.filter(({ kind }) => kind === 'timeout');

function firstTimeout(scenario, options?) {
  const sim = stepTo(simulationOf(scenario, options));
  const { why } = timeoutsOf(sim)[0];
  return { ...why, cured: () => timingOf(amendScenario(sim.scenario, why.cure.settings)).timeoutCount === 0 };
}

/** The figure in docs/timing.md is from this test with 10,000. */
const SCENARIOS = 120;

it('agrees with an oracle on mixed faults', { timeout: 120_000 }, async () => {
  const tally = { timeouts: 0, shared: 0, claims: 0, mistakes: [] };
  for (const faults of await fc.sample(mixedFaults, { seed: 1, numRuns: SCENARIOS })) audit(faults, tally);
  expect(tally.mistakes).toEqual([]);
  expect(Math.min(tally.timeouts, tally.shared, tally.claims)).toBeGreaterThan(SCENARIOS / 2);
});

describe('two faults', () => {
  it('a 60 ms gap trips only because of the time scale', () => {
    const why = firstTimeout({ durationS: 4, host: { timeScale: 3 }, link: { outages: [{ atS: 0.51, ms: 45 }] } });
    expect(why).toMatchObject({ cause: 'time-scale', needed: ['time-scale', 'link'] });
    expect(why.cure.text).toMatch(/real vehicle would not trip\.$/);
    expect(why.cured()).toBe(true);
  });

  it('an outage is to blame where a slow controller alone does not trip', () => {
    const why = firstTimeout({ durationS: 3, controller: { rateHz: 12 }, link: { outages: [{ atS: 1.55, ms: 110 }] } });
    expect(why).toMatchObject({ cause: 'link', needed: ['link'], trials: [{ timesOut: true }, { timesOut: false }] });
    expect(why.cure.text).toMatch(/^Improve the link.* The silence is real.* As a last resort, .* of 0\.18 /);
    expect(why.cured()).toBe(true);
  });

  it('a controller that overruns is told to work less, not to run faster', () => {
    const why = firstTimeout({ durationS: 3, controller: { rateHz: 12, workMs: 102 } });
    expect(why).toMatchObject({ cause: 'controller', text: expect.stringContaining('102 ms of work') });
    expect(why.cure.settings).toEqual({ 'controller.workMs': 0 });
    expect(why.cured()).toBe(true);
  });

  it('a perfect link is never blamed', () => {
    const host = { stepHz: 30, frameHz: 1000 };
    const { timeouts } = timingOf({ durationS: 4, delivery: 'buffered', host, controller: { rateHz: 15 } });
    expect(new Set(timeouts.flatMap(({ needed }) => needed))).toEqual(new Set(['delivery', 'controller']));
  });

  it('are both named where each alone would trip', () => {
    const span = [{ atS: 1, ms: 300 }];
    const why = firstTimeout({ durationS: 2, controller: { stalls: span }, link: { outages: span } });
    expect(why.needed).toEqual(['controller', 'link']);
    expect(why.text).toContain('taking away one is not enough');
    expect(why.cure.settings).toEqual({ 'controller.stalls': [], 'link.outages': [] });
  });
});

describe('the answer', () => {
  // Timeouts of both kinds, before and after the 1200th step, where trials stop going back to the start.
  const scenario = {
    ...{ durationS: 26, delivery: 'per-frame', link: { burst: { enter: 0.01 }, jitterMs: 30 } },
    host: { stalls: [9.9, 12.5, 20.1, 25].map((atS) => ({ atS, ms: 200 })) },
  };
  const whole = timeoutsOf(stepTo(simulationOf(scenario)));

  it('is found by trial all through a run', () => {
    expect(new Set(whole.map(({ why }) => why.needed?.[0]))).toEqual(new Set(['link', 'delivery']));
  });

  it('is the same however often it is asked for', () => {
    const recorder = new Recorder(simulationOf(scenario));
    const saved = new Map();
    while (!recorder.sim.ending) {
      recorder.step();
      if (!recorder.full && recorder.sim.steps % 7 !== 0 && !recorder.sim.ending) continue;
      for (const event of recorder.take().events) saved.set(event.index, event);
    }
    expect(timeoutsOf({ events: [...saved.values()] })).toEqual(whole);
  });

  it('is the same after going on from a snapshot in mid-silence', () => {
    const first = stepTo(simulationOf(scenario), whole.find(({ step }) => step > 2400).step);
    const second = simulationOf(scenario);
    second.restore(first.snapshot(), first.events);
    expect(timeoutsOf(stepTo(second))).toEqual(whole);
  });

  it('has a cure that works in a branch from the step that it names', () => {
    const { setup } = simulationOf(scenario);
    for (const { step, why } of whole.filter(({ why }) => why.cause === 'delivery')) {
      const inputs = branchInputs(setup, [], { step: why.cure.step, settings: why.cure.settings, sameArrivals: false });
      const branch = stepTo(new Simulation(setup, { inputs }), step + 12);
      expect(step - why.cure.step).toBeLessThan(30);
      expect(timeoutsOf(branch).filter(({ endStep }) => endStep >= step)).toEqual([]);
    }
  });

  it('is there at the step that trips, for a run that pauses on it', () => {
    const sim = stepTo(simulationOf({ delivery: 'per-frame', host: { stalls: [{ atS: 10, ms: 250 }] } }), 1212);
    expect(timeoutsOf(sim)[0].why.cure).toMatchObject({ settings: { delivery: 'timed' }, step: 1189 });
  });

  it('offers no setting that an injected fault would outlive', () => {
    const sim = stepTo(simulationOf({ durationS: 2 }), 120);
    sim.inject('outage', 150);
    const [{ why }] = timeoutsOf(stepTo(sim));
    expect([why.needed, Object.keys(why.cure.settings)]).toEqual([['link'], ['polaris.dbw.command_timeout_s']]);
  });
});

describe('commands from outside', () => {
  /** Steering at 50 Hz for 3 s, but for a gap from 1 s on. */
  function tapeWith(gapS, frames = false) {
    const tape = new MemoryTape();
    for (let cycle = 1; cycle <= 150; cycle++) {
      if (cycle > 50 && cycle < 50 + 50 * gapS) continue;
      const row = new Float64Array(MESSAGE_WIDTH);
      [row[Message.madeS], row[Message.streams]] = [cycle / 50, Stream.steering];
      tape.pushMessage(row);
    }
    for (let frame = 1; frames && frame <= 180; frame++) if (frame < 120 || frame > 132) tape.pushFrame(frame / 60);
    return { tape };
  }
  const live = { durationS: 2.9, controller: { kind: 'bridge' } };

  it('are tried with their gaps filled', () => {
    const why = firstTimeout({ ...live, link: { outages: [{ atS: 1.055, ms: 60 }] } }, tapeWith(0.06));
    expect(new Set(why.needed)).toEqual(new Set(['controller', 'link']));
  });

  it('are tried on the frames that the real clock gave', () => {
    const why = firstTimeout({ ...live, durationS: 2.7, delivery: 'per-frame' }, tapeWith(0, true));
    expect(why).toMatchObject({ needed: ['delivery'], cure: { settings: { delivery: 'timed' } } });
  });

  it.for([
    ['rosbridge_server', { connect: 'ws://127.0.0.1:9090' }],
    ['the relay', { relay: 'localhost' }],
  ] as const)('name %s, which cannot be seen, and claim nothing of the real vehicle', ([hop, bridge]) => {
    const why = firstTimeout({ ...live, bridge }, tapeWith(0.3));
    expect(why.text).toMatch(`Nothing came from the controller, ROS or ${hop} for 300 ms`);
    expect(why.cure.text).not.toMatch(/real/);
  });

  it('are not simply told to send faster, when a hop may be dropping them', () => {
    const tape = new MemoryTape();
    for (let cycle = 1; cycle <= 20; cycle++) {
      const row = new Float64Array(MESSAGE_WIDTH);
      [row[Message.madeS], row[Message.streams]] = [cycle / 12 + (cycle > 10 ? 0.05 : 0), Stream.steering];
      tape.pushMessage(row);
    }
    const why = firstTimeout({ ...live, durationS: 1.7, bridge: { relay: 'localhost' } }, { tape });
    expect(why.cure.text).toMatch('Send 50 commands a second. If your node does, ROS or the relay is dropping them');
  });

  it('get no cure while the silence lasts', () => {
    const [{ why }] = timeoutsOf(stepTo(simulationOf(live, tapeWith(1)), 150));
    expect(why).toMatchObject({ cause: 'controller', cure: { text: expect.stringMatching(/no cure is offered/) } });
    expect([why.needed, why.cure.settings]).toEqual([undefined, {}]);
  });
});
