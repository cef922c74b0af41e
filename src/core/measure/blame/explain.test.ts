import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { amendScenario } from '../../scenario/parse.ts';
import { check, simulationOf, stepTo, timingOf } from '../../run/run.fixture.ts';

const between = (min, max) => fc.integer({ min, max });
const span = (minMs) => fc.record({ atS: between(1000, 1500).map((ms) => ms / 1000), ms: between(minMs, 900) });
/** Time enough after a fault for any timeout that it causes to begin and end. */
const pastEndOf = ({ atS, ms }) => atS + ms / 1000 + 0.6;
const onWallClock = fc.constantFrom('timed', 'per-frame', 'buffered');
const background = fc.record({ delayMs: between(0, 60), frameHz: fc.constantFrom(50, 60, 120, 144) });

function causesOf({ delayMs, frameHz }, { link, host, ...scenario }) {
  const { timeouts } = timingOf({ durationS: 3, ...scenario, link: { delayMs, ...link }, host: { frameHz, ...host } });
  return timeouts.map(({ cause }) => cause);
}

describe('a single fault', () => {
  it('in the controller is blamed on it', async () => {
    await check(
      fc.property(background, onWallClock, span(20), (base, delivery, stall) => {
        const causes = causesOf(base, { delivery, durationS: pastEndOf(stall), controller: { stalls: [stall] } });
        expect(causes).toEqual(stall.ms > 130 || causes.length > 0 ? ['controller'] : []);
      }),
      150,
    );
  });

  it('on the link is blamed on it', async () => {
    await check(
      fc.property(background, onWallClock, fc.boolean(), span(20), (base, delivery, inOrder, outage) => {
        const causes = causesOf(base, { delivery, durationS: pastEndOf(outage), link: { outages: [outage], inOrder } });
        expect(new Set(causes)).toEqual(new Set(outage.ms > 150 || causes.length > 0 ? ['link'] : []));
      }),
      200,
    );
  });

  it('in the host is blamed on delivery', async () => {
    await check(
      fc.property(background, onWallClock, span(20), (base, delivery, stall) => {
        const causes = causesOf(base, { delivery, durationS: pastEndOf(stall), host: { stalls: [stall] } });
        expect(causes.filter((cause) => cause !== 'delivery' || delivery === 'timed')).toEqual([]);
      }),
      150,
    );
  });

  it('in the time scale is blamed on it', async () => {
    await check(
      fc.property(background, onWallClock, between(6, 12), (base, delivery, timeScale) => {
        const causes = causesOf(base, { delivery, host: { timeScale, maxCatchUpSteps: 100 } });
        expect(new Set(causes)).toEqual(new Set(['time-scale']));
      }),
      60,
    );
  });

  it('in lockstep is too many steps on a command, or its loss', () => {
    const base = { delayMs: 0, frameHz: 60 };
    expect(causesOf(base, { delivery: 'lockstep', controller: { rateHz: 11 } })).toEqual([]);
    expect(new Set(causesOf(base, { delivery: 'lockstep', controller: { rateHz: 10 } }))).toEqual(
      new Set(['lockstep']),
    );
    expect(causesOf(base, { delivery: 'lockstep', link: { outages: [{ atS: 1, ms: 150 }] } })).toEqual(['link']);
  });
});

it('explains a long frame from its commands', () => {
  const sim = stepTo(simulationOf({ durationS: 11, delivery: 'per-frame', host: { stalls: [{ atS: 10, ms: 250 }] } }));
  const { step, why } = sim.events.find(({ kind }) => kind === 'timeout');
  expect(step).toBe(1212);
  expect(why.text).toBe('12 commands arrived 20 ms apart during a 250 ms frame, and all were applied at step 1201.');
  expect(why.facts.map((fact) => fact.step)).toEqual([1201, 1212, 1213]);
});

it('keeps the story of a silence that never ends within a second of the truth', () => {
  const { timeouts } = timingOf({ durationS: 4.5, controller: { stalls: [{ atS: 1, ms: 9000 }] } });
  // It trips after 0.1 s, and is told again three whole seconds later.
  expect(timeouts).toMatchObject([{ explanation: expect.stringMatching(/sent nothing for at least 31\d\d ms/) }]);
});

it('traces a dry buffer back to the trim after a long frame', () => {
  const { timeouts } = timingOf({ durationS: 6, delivery: 'buffered', host: { stalls: [{ atS: 5, ms: 250 }] } });
  expect(timeouts).toMatchObject([
    { cause: 'delivery', explanation: expect.stringContaining('a backlog at step 601') },
  ]);
});

it.each([
  { delivery: 'per-frame', host: { stalls: [{ atS: 1, ms: 250 }] } },
  { controller: { stalls: [{ atS: 1, ms: 150 }] } },
  { controller: { rateHz: 10 } },
  { link: { outages: [{ atS: 1, ms: 150 }] } },
  { host: { timeScale: 5.5 } },
  { delivery: 'lockstep', controller: { rateHz: 8 } },
])('names a setting that cures %j', (scenario) => {
  const sim = stepTo(simulationOf({ durationS: 3, ...scenario }));
  const { settings } = sim.events.find(({ kind }) => kind === 'timeout').why.cure;
  expect(timingOf(amendScenario(sim.scenario, settings)).timeoutCount).toBe(0);
});

describe('a silence inside a clamped frame', () => {
  const host = { stalls: [{ atS: 1, ms: 1000 }] };
  // The last command is sent at 1.2 s. A frozen controller wakes at 1.69 s, and the link passes the one of 1.7 s.
  const silence = [{ atS: 1.21, ms: 480 }];

  it.each([
    ['controller', { controller: { stalls: silence } }, 0.49],
    ['link', { link: { outages: silence } }, 0.5],
  ])('is reported as hidden, and blamed on the %s', (cause, fault, durationS) => {
    const { timeoutCount, hiddenSilences } = timingOf({ durationS: 3, host, ...fault });
    expect(timeoutCount).toBe(0);
    expect(hiddenSilences).toMatchObject([{ cause, subsystems: ['steering', 'ulc'] }]);
    expect(hiddenSilences[0].durationS).toBeCloseTo(durationS, 9);
  });

  it('trips once the cap is lifted, and is then not hidden', () => {
    const timing = timingOf({ durationS: 3, host: { ...host, maxCatchUpSteps: 10_000 }, link: { outages: silence } });
    expect(timing).toMatchObject({ timeoutCount: 1, hiddenSilences: [] });
  });
});

it('splits latency into link, frame and queue', () => {
  // Sent on a 20 ms grid, commands meet five phases of the 1/60 s frame: they wait 0, 3.3, 6.7, 10 or 13.3 ms.
  const { latency } = timingOf({ durationS: 10, delivery: 'per-frame', link: { delayMs: 40 } });
  expect(latency.link).toEqual({ p50Ms: 40, p95Ms: 40, p99Ms: 40, maxMs: 40 });
  expect(latency.frame).toEqual({ p50Ms: 6.667, p95Ms: 13.333, p99Ms: 13.333, maxMs: 13.333 });
  expect([latency.queue.maxMs, latency.total.maxMs]).toEqual([0, 53.333]);
});

it('shows a near miss in the timeout margin', () => {
  // Three lost commands leave 80 ms between two that apply, which is ten steps here.
  let leastS = Infinity;
  const sim = simulationOf({ durationS: 2, link: { outages: [{ atS: 1.01, ms: 60 }] } });
  stepTo(sim, Infinity, () => (leastS = Math.min(leastS, sim.read('timing.timeoutMarginS'))));
  expect(leastS).toBe(2 / 120);
});
