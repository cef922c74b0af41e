import { describe, expect, test } from 'vitest';
import { DriveMode } from '../vehicle/command.ts';
import { expectWithin } from '../vehicle/within.fixture.ts';
import { branchInputs } from './branch.ts';
import { simulationOf, stepTo } from './run.fixture.ts';
import { Simulation } from './simulation.ts';

const run = (scenario: object, files = {}) => stepTo(simulationOf(scenario, { files }));
const MODEL_1 = { modelVersion: 1, parameters: {} };

function branch(scenario: object, step: number, settings: Record<string, unknown>): Simulation {
  const { setup } = simulationOf(scenario);
  return new Simulation(setup, { inputs: branchInputs(setup, [], { step, settings, sameArrivals: false }) });
}

describe('the speed controller', () => {
  const stopM = (overrides: object, occupants = 2) =>
    run({
      durationS: 12,
      vehicle: { overrides, occupants, start: { speedMps: 8, gear: 'H' } },
      controller: { kind: 'script', speedMps: 8, script: [{ atS: 1, speedMps: 0 }] },
    }).summary().vehicle.distanceM;

  test('stops later with weak brakes or a load, unless it is calibrated for them', () => {
    const usualM = stopM({});
    expect(stopM({ 'brakes.max_torque_nm': 1000 })).toBeGreaterThan(usualM + 1.5);
    expect(stopM({ 'cargo.mass_kg': 454 }, 6)).toBeGreaterThan(usualM + 0.5);
    expect(stopM({ 'brakes.max_torque_nm': 1000, 'ulc.brake_torque_nm': 1000 })).toBeCloseTo(usualM, 1);
  });

  const WET = { surface: 'loam', soilWater: 0.9 };

  test('holds the speed of the wheels, so the ground passes slower by their slip', () => {
    const sim = run({ durationS: 8, world: WET, vehicle: { start: { speedMps: 3 } } });
    expect(sim.read('state.reports.ulc.vel_meas')).toBeCloseTo(3, 2);
    expect(sim.read('wheel.rl.slip')).toBeGreaterThan(0.03);
    expectWithin(sim.polaris.speed(), 3 * (1 - sim.read('wheel.rl.slip')), 0.005);
  });

  test('reaches a crawl on wet soil within 2 s, from a settled start and again after a stop', () => {
    const script = [
      { atS: 5, speedMps: 0 },
      { atS: 7, speedMps: 0.3 },
    ];
    const sim = simulationOf({ durationS: 9, world: WET, controller: { kind: 'script', speedMps: 0.3, script } });
    expectWithin(stepTo(sim, 240).polaris.speed(), 0.3, 0.05);
    expectWithin(stepTo(sim).polaris.speed(), 0.3, 0.1);
  });
});

test('engine braking decides what a timeout does downhill', () => {
  const endMps = (overrides: object) =>
    run({
      durationS: 8,
      vehicle: { overrides },
      world: { terrain: { slopeDeg: -10 }, surface: 'gravel' },
      controller: { speedMps: 0.5 },
      link: { outages: [{ atS: 3, ms: 5000 }] },
    }).polaris.speed();
  expect(endMps({})).toBeGreaterThan(6);
  // The slope's 1515 N, through Low's 75:1 and its losses, meet the closed throttle's 17.5 (1 - 1250 / rpm) N m.
  const rpm = 1250 / (1 - (1515 * 0.33) / 75 / (2 - 0.85 * 0.94) / 17.5);
  expectWithin(endMps({ 'cvt.engine_braking_nm': 20 }), (((rpm * Math.PI) / 30) * 0.33) / 75, 0.05);
});

describe('a step in the ground, 6 m ahead', () => {
  function meet(riseM: number, cellM: number, files = {}): Simulation {
    const columns = Math.round(80 / cellM);
    const heightsM = Float32Array.from({ length: 2 * columns }, (_, at) => ((at % columns) * cellM > 46 ? riseM : 0));
    const terrain = { columns, rows: 2, cellXM: cellM, cellYM: 40, heightsM };
    return run(
      { durationS: 4, world: { terrain: 'step.asc' }, vehicle: { start: { speedMps: 3 } } },
      { terrain, ...files },
    );
  }

  test.each([0.05, 0.5, 2])('3 m high in cells of %d m, ends the run before it gives any energy', (cellM) => {
    const sim = meet(3, cellM);
    const { ending, vehicle, energy } = sim.summary();
    expect([ending, ...sim.events.map(({ title }) => title)]).toEqual([
      'collision',
      'The vehicle hit a bank at 3.0 m/s',
    ]);
    expect(vehicle.maxSpeedMps).toBeLessThan(3.05);
    expect(Math.abs(energy.integratorJ) + Math.abs(energy.residualJ)).toBeLessThan(1);
  });

  test('is climbed if it is a kerb, however steep', () => {
    expect(meet(0.1, 0.05).summary()).toMatchObject({ ending: 'duration', vehicle: { xM: expect.closeTo(12, 0) } });
  });

  test('launches a run of model 1 as it did, and the summary owns up to the energy', () => {
    expect(meet(3, 0.5, MODEL_1).summary().energy.integratorJ).toBeLessThan(-1e5);
  });

  test('ends the run where it is a drop that crushes a tyre', () => {
    const heightsM = Float32Array.from({ length: 400 }, (_, at) => (at % 200 > 105 ? -3 : 0));
    const terrain = { columns: 200, rows: 2, cellXM: 1, cellYM: 40, heightsM };
    const start = { speedMps: 20, gear: 'H' };
    const sim = run({ durationS: 3, world: { terrain: 'drop.asc' }, vehicle: { start } }, { terrain });
    expect([sim.ending, sim.events.at(-1).title]).toEqual(['collision', expect.stringContaining('crush a tyre')]);
  });
});

describe('a timeout', () => {
  const outage = (overrides: object) => ({
    durationS: 6,
    vehicle: { overrides, start: { speedMps: 3 } },
    controller: { kind: 'script', script: [{ atS: 4, clear: true }] },
    link: { delayMs: 30, outages: [{ atS: 1, ms: 200 }] },
  });

  test('ends with the next command in sync mode 0', () => {
    const sim = stepTo(simulationOf(outage({})), 240);
    expect(sim.polaris.state.dbw).toMatchObject({ enabled: true, reasonDisengage: 0, ulc: { driving: true } });
  });

  test('disengages the system in mode 2, until it is enabled again', () => {
    const sim = simulationOf(outage({ 'dbw.system_sync_mode': 2 }));
    expect(stepTo(sim, 100).read('state.reports.system.state.value')).toBe(2);
    expect(stepTo(sim, 470).polaris.state.dbw).toMatchObject({ enabled: false, ulc: { driving: false } });
    expect(sim.read('state.reports.system.reason_disengage')).toBe(0x24);
    expect(sim.events.filter(({ kind }) => kind === 'disengage')).toMatchObject([
      { title: expect.stringContaining('SteerCmdTimeout') },
    ]);
    expect(stepTo(sim).polaris.state.dbw).toMatchObject({ enabled: true, ulc: { driving: true } });
    const { timing, disengagements } = sim.summary();
    expect(timing.timeouts).toMatchObject([{ cause: 'link' }]);
    expect(disengagements).toMatchObject([{ timeS: timing.timeouts[0].startS, reason: 'SteerCmdTimeout' }]);
  });

  test("keeps the timeout's brake on for as long as it is disengaged", () => {
    const sim = simulationOf(outage({ 'dbw.system_sync_mode': 2, 'dbw.timeout_brake_percent': 40 }));
    expect(stepTo(sim, 470).polaris.speed()).toBeCloseTo(0, 2);
    expect(stepTo(sim).polaris.speed()).toBeGreaterThan(1);
  });
});

describe('a branch', () => {
  test('moves the AWD switch at its step, and a restore finds it where it was', () => {
    const sim = branch({ durationS: 1 }, 60, { 'vehicle.start.driveMode': 'turf' });
    const [before, at] = [30, 60].map((step) => stepTo(sim, step).snapshot());
    expect(at.stateHash).toBe(stepTo(simulationOf({ durationS: 1 }), 60).stateHash());
    expect(stepTo(sim, 61).polaris.state.driveMode).toBe(DriveMode.turf);
    sim.restore(before);
    expect(stepTo(sim, 60).polaris.state.driveMode).toBe(DriveMode.allWheel);
    expect(stepTo(sim).polaris.state.driveMode).toBe(DriveMode.turf);
  });

  test("can lower an implement, and gains the ledger's line for it", () => {
    const sim = branch({ durationS: 2, vehicle: { start: { speedMps: 3 } } }, 120, { 'polaris.drawbar.pull_n': 1000 });
    expect(stepTo(sim, 100).read('energy.drawbarJ')).toBeNaN();
    const fromM = stepTo(sim, 120).read('vehicle.distanceM');
    expectWithin(stepTo(sim).read('energy.drawbarJ'), 1000 * (sim.read('vehicle.distanceM') - fromM), 0.01);
  });
});
