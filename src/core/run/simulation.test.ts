import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MESSAGE_WIDTH } from '../link/message.ts';
import { DELIVERIES } from '../scenario/schema.ts';
import { branchInputs } from './branch.ts';
import { CHANNELS } from './channels.ts';
import { check, commandsOf, faultyScenario, simulationOf, stepTo } from './run.fixture.ts';
import { Simulation } from './simulation.ts';
import { SUMMARY_FIELDS } from '../scenario/figures.ts';
import { MemoryTape } from './tape.ts';

const anyStep = fc.integer({ min: 0, max: 360 });

const freeRuns = new Map<string, { stateHash: string; tape: MemoryTape }>();

/** The end and the commands of an undisturbed run. The properties draw the same scenarios, so each is run once. */
function freeRunOf(scenario: object): { stateHash: string; tape: MemoryTape } {
  const key = JSON.stringify(scenario);
  if (!freeRuns.has(key)) {
    const [sim, tape] = [simulationOf(scenario), new MemoryTape()];
    const originals = commandsOf(sim).filter((c, id, all) => all[id - 1]?.sequence !== c.sequence);
    for (const { row } of originals) tape.pushMessage(row.subarray(0, MESSAGE_WIDTH));
    freeRuns.set(key, { stateHash: sim.stateHash(), tape });
  }
  return freeRuns.get(key)!;
}

function branchOf(parent, { inputs = [], tape, ...branching }) {
  const childInputs = branchInputs(parent.setup, inputs, { settings: {}, sameArrivals: false, ...branching });
  return new Simulation(parent.setup, { inputs: childInputs, tape });
}

describe('a snapshot', () => {
  it('restored anywhere, into a fresh or a used simulation, ends as the free run does', async () => {
    await check(
      fc.property(faultyScenario, anyStep, (scenario, step) => {
        const original = stepTo(simulationOf(scenario), step);
        const [snapshot, row] = [original.snapshot(), [...original.channels()]];
        const summary = stepTo(original).summary();
        expect(summary.stateHash).toBe(freeRunOf(scenario).stateHash);
        const { events } = original;

        for (const sim of [simulationOf(scenario), original]) {
          sim.restore(snapshot, events);
          expect([sim.stateHash(), [...sim.channels()]]).toEqual([snapshot.stateHash, row]);
          expect(stepTo(sim).summary()).toEqual(summary);
        }
      }),
      60,
    );
  });

  it('holds the ruts and the crop', () => {
    const scenario = { durationS: 30, world: { surface: 'loam', crop: true }, controller: { steeringDeg: 500 } };
    const original = stepTo(simulationOf(scenario), 1500);
    const copy = simulationOf(scenario);
    copy.restore(original.snapshot());
    expect(stepTo(copy).stateHash()).toBe(stepTo(original).stateHash());
  });

  it('is not changed by inspecting, and every reading can be read again by its key', () => {
    const sim = stepTo(simulationOf({ delivery: 'buffered' }), 100);
    const { words } = sim.snapshot();
    const numbers = sim.inspect().filter(({ value }) => typeof value !== 'string');
    expect(numbers.map(({ key }) => sim.read(key))).toEqual(numbers.map(({ value }) => Number(value)));
    expect(numbers).toContainEqual({ key: 'state.command.ulc.cmd', value: 3, unit: '' });
    expect(sim.snapshot().words).toEqual(words);
    expect(sim.read('state.vehicle.constructor.length')).toBeNaN();
  });
});

it('hashes the state, and neither the name nor the duration', () => {
  const short = stepTo(simulationOf({ name: 'a', durationS: 10 })).stateHash();
  const long = stepTo(simulationOf({ name: 'b', durationS: 20 }), 1200);
  expect(long.stateHash()).toBe(short);
  expect(stepTo(long, 1201).stateHash()).not.toBe(short);
});

describe('a branch', () => {
  it("with no change ends on its parent's hash, whether or not the arrivals are replayed", async () => {
    await check(
      fc.property(faultyScenario, anyStep, fc.boolean(), (scenario, step, sameArrivals) => {
        const { stateHash, tape } = freeRunOf(scenario);
        const child = branchOf(simulationOf(scenario), { step, sameArrivals, tape: sameArrivals ? tape : null });
        expect(stepTo(child).stateHash()).toBe(stateHash);
      }),
      60,
    );
  });

  it("to another policy starts on its parent's hash, and accounts for every command", async () => {
    await check(
      fc.property(faultyScenario, anyStep, fc.constantFrom(...DELIVERIES), (scenario, step, delivery) => {
        const parent = stepTo(simulationOf(scenario), step);
        const child = stepTo(branchOf(parent, { step, settings: { delivery } }), step);
        expect(child.stateHash()).toBe(parent.stateHash());
        const restored = branchOf(parent, { step, settings: { delivery } });
        restored.restore(parent.snapshot(), parent.events);

        const applied = commandsOf(child).filter(({ fate }) => fate === 'applied');
        expect(applied.filter((later, i) => i > 0 && later.step <= applied[i - 1].step)).toEqual([]);
        const summary = child.summary();
        const { sent, fates } = summary.timing;
        expect(Object.values(fates).reduce((sum, count) => sum + count)).toBe(sent);
        expect(stepTo(restored).summary()).toEqual(summary);
      }),
      100,
    );
  });

  it('with the same arrivals sends what its parent sent, where a controller would react', () => {
    const scenario = { durationS: 6, controller: { kind: 'path', waypoints: [{ xM: 20, yM: 10 }] } };
    const parent = simulationOf(scenario);
    const steering = (sim) => commandsOf(sim).map(({ steeringCmd }) => steeringCmd);
    const change = { step: 100, settings: { 'polaris.chassis.dry_mass_kg': 1200 } };
    const original = steering(parent);
    expect(steering(branchOf(parent, { ...change, sameArrivals: true, tape: freeRunOf(scenario).tape }))).toEqual(
      original,
    );
    expect(steering(branchOf(parent, change))).not.toEqual(original);
  });

  it('lets the controller take over where the tape ends', () => {
    const parent = simulationOf({ durationS: 4 });
    const child = branchOf(parent, { step: 60, sameArrivals: true, tape: freeRunOf({ durationS: 1 }).tape });
    expect(stepTo(child).stateHash()).toBe(stepTo(parent).stateHash());
  });

  it.each([
    [{ 'world.terrain': 'farm' }, false, /world.terrain: .*fresh run/],
    [{ 'controller.speedMps': 5 }, true, /controller.speedMps: .*Let the controller react/],
    [{ durationS: 0.5 }, false, /durationS: .*at least 1 s/],
  ])('refuses %j', (settings, sameArrivals, message) => {
    expect(() => branchOf(simulationOf({}), { step: 120, settings, sameArrivals })).toThrow(message);
  });
});

it.each(['host-stall', 'controller-stall', 'outage'])('records an injected %s, for replays and branches', (fault) => {
  const scenario = { durationS: 3, delivery: 'per-frame', controller: { workMs: 8 } };
  const sim = stepTo(simulationOf(scenario), 131);
  const inputs = [];
  sim.onInput = (input) => inputs.push(input);
  sim.inject(fault, 150);
  stepTo(sim, 300).input({ kind: 'driver', step: 300, driver: { steering: 0, throttle: 0, brake: 1, gear: 0 } });

  const { stateHash, timing } = stepTo(sim).summary();
  const cause = { 'host-stall': 'delivery', 'controller-stall': 'controller', outage: 'link' }[fault];
  expect(timing.timeouts).toMatchObject([{ cause }]);
  expect(sim.events.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['change', 'override', 'brake']));
  expect(stepTo(simulationOf(scenario, { inputs })).stateHash()).toBe(stateHash);
  expect(stepTo(branchOf(sim, { step: 50, inputs })).stateHash()).toBe(stateHash);
});

it('halts on a number that is not finite, and names it and the step', () => {
  const sim = stepTo(simulationOf({}), 10);
  sim.polaris.state.energy.fuelJ = NaN;
  expect(stepTo(sim).summary()).toMatchObject({
    status: 'faulted',
    steps: 11,
    error: 'vehicle.energy.fuelJ became NaN at step 11',
  });
});

it('ends with a named event on leaving the map, and on rolling over', () => {
  const terrain = { columns: 3, rows: 3, cellXM: 8, cellYM: 8, heightsM: new Float32Array(9) };
  const leaving = stepTo(simulationOf({ world: { terrain: 'yard.asc' } }, { files: { terrain } }));
  const tipping = stepTo(simulationOf({ world: { terrain: { slopeDeg: 55 } }, vehicle: { start: { yawRad: 1.57 } } }));
  expect([leaving, tipping].map((sim) => [sim.summary().status, sim.ending, sim.events.at(-1).kind])).toEqual([
    ['finished', 'left-map', 'left-map'],
    ['finished', 'rollover', 'rollover'],
  ]);
});

it('has every figure that expect may bound, and checks them', () => {
  const expectations = Object.fromEntries(SUMMARY_FIELDS.map((key) => [key, { max: key === 'steps' ? 119 : 1e12 }]));
  const controller = { kind: 'path', waypoints: [{ xM: 1, yM: 0 }] };
  const stopping = { durationS: 3, vehicle: { start: { speedMps: 2 } }, controller };
  const { checks } = stepTo(simulationOf({ ...stopping, expect: expectations })).summary();
  expect(checks.filter(({ passed }) => !passed)).toEqual([
    expect.objectContaining({ key: 'route.turnMaxErrorM', value: null }),
    { key: 'steps', value: 360, max: 119, passed: false, step: 360 },
  ]);
});

it('fills every channel, each under its own key', () => {
  const sim = stepTo(simulationOf({}), 5);
  sim.channels().fill(NaN);
  expect(CHANNELS.filter((_, i) => !Number.isFinite(sim.channels()[i]))).toEqual([]);
  expect(new Set(CHANNELS.map(({ key }) => key)).size).toBe(CHANNELS.length);
});
