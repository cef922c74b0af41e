import { describe, expect, it } from 'vitest';
import { commandsOf, simulationOf, stepTo } from '../run/run.fixture.ts';

const summaryOf = (scenario) => stepTo(simulationOf(scenario)).summary();
const point = ([xM, yM]) => ({ xM, yM });

describe('cruise', () => {
  it.each([3, 6, -2])('holds %d m/s', (speedMps) => {
    expect(Math.abs(summaryOf({ controller: { speedMps } }).vehicle.speedMps - speedMps)).toBeLessThan(0.1);
  });

  it('halves its rate when a cycle overruns, and says so', () => {
    const sim = stepTo(simulationOf({ durationS: 5, controller: { workMs: 21 } }));
    expect(sim.summary().timing).toMatchObject({ sent: 125, skippedCycles: 124 });
    expect(sim.events.filter(({ kind }) => kind === 'slow-loop')).toMatchObject([
      { title: expect.stringContaining('25 Hz of its 50') },
    ]);
  });

  it('keeps to the times that a log lends it', () => {
    const cadence = Float64Array.of(0, 0.01, 0.06);
    const sim = simulationOf({ durationS: 0.2, controller: { file: 'can.csv' } }, { files: { cadence } });
    expect(commandsOf(sim).map(({ madeS }) => madeS)).toEqual([0.03, 0.04, 0.09, 0.12, 0.13, 0.18]);
  });
});

describe('path', () => {
  const corner = [
    [0, 0],
    [30, 0],
    [30, 30],
  ].map(point);

  it('cuts a corner by less than half its lookahead, and stops at the end', () => {
    const { vehicle, path } = summaryOf({
      durationS: 40,
      controller: { kind: 'path', waypoints: corner, lookaheadM: 6 },
    });
    expect(Math.hypot(vehicle.xM - 30, vehicle.yM - 30)).toBeLessThan(1);
    expect(Math.abs(vehicle.speedMps)).toBeLessThan(0.01);
    expect(path.maxErrorM).toBeLessThan(3);
  });

  it('goes round and round a loop', () => {
    const waypoints = Array.from({ length: 36 }, (_, i) =>
      point([15 * Math.sin(i / 5.73), 15 - 15 * Math.cos(i / 5.73)]),
    );
    const { vehicle, path } = summaryOf({ durationS: 80, controller: { kind: 'path', waypoints, loop: true } });
    expect(vehicle.distanceM).toBeGreaterThan(2 * 2 * Math.PI * 15);
    expect(path.maxErrorM).toBeLessThan(0.4);
  });

  it('tracks worse when its reports come late', () => {
    const errorM = (delayMs) =>
      summaryOf({ durationS: 20, controller: { kind: 'path', waypoints: corner }, link: { reverse: { delayMs } } }).path
        .rmsErrorM;
    expect(errorM(600)).toBeGreaterThan(1.5 * errorM(0));
  });
});

describe('script', () => {
  const ramp = { kind: 'script', script: [{ atS: 2, steeringDeg: 200 }], stalls: [{ atS: 0.51, ms: 300 }] };

  it('stays on schedule across skipped cycles', () => {
    const commands = commandsOf(simulationOf({ durationS: 1, controller: ramp }));
    // The cycle due at 0.52 s wakes at 0.81 s under its own index. The next is back on the grid.
    const around = commands.slice(24, 27).map(({ madeS, steeringCmd }) => [madeS, Math.round(steeringCmd)]);
    expect(around).toEqual([
      [0.5, 50],
      [0.81, 52],
      [0.82, 82],
    ]);
  });

  it.each([
    [14, 0, 3],
    [13, 1, 0],
  ])('in strict mode, allowing %d skips, aborts %d times after 14', (maxSkippedCycles, aborts, speedMps) => {
    const sim = stepTo(simulationOf({ durationS: 10, controller: { ...ramp, maxSkippedCycles } }));
    expect(sim.events.filter(({ kind }) => kind === 'abort')).toHaveLength(aborts);
    expect(Math.abs(sim.summary().vehicle.speedMps - speedMps)).toBeLessThan(0.1);
  });

  it('changes between speed and pedals with no timeout', () => {
    const script = [
      { atS: 4, brakePercent: 60 },
      { atS: 7, speedMps: 2 },
    ];
    const sim = stepTo(simulationOf({ durationS: 15, controller: { kind: 'script', script } }), 7 * 120);
    expect(Math.abs(sim.polaris.speed())).toBeLessThan(0.01);
    expect(Math.abs(stepTo(sim).polaris.speed() - 2)).toBeLessThan(0.1);
    expect(sim.summary().timing.timeoutCount).toBe(0);
  });

  it('makes its requests once in each lap', () => {
    const script = [
      { atS: 0.5, driveMode: 'turf' },
      { atS: 1, driveMode: 'awd' },
    ];
    const commands = commandsOf(simulationOf({ durationS: 2.2, controller: { kind: 'script', script, loop: true } }));
    expect(commands.filter(({ edges }) => edges).map(({ madeS }) => madeS)).toEqual([0.5, 1, 1.5, 2]);
  });
});

it('sends nothing when manual, and raises no timeout', () => {
  const sim = simulationOf({ durationS: 3, controller: { kind: 'manual' } });
  sim.input({ kind: 'driver', step: 0, driver: { steering: 0, throttle: 0.4, brake: 0, gear: 0 } });
  const { timing, vehicle } = stepTo(sim).summary();
  expect(timing).toMatchObject({ sent: 0, timeoutCount: 0, repeatedTicks: 0 });
  expect(vehicle.speedMps).toBeGreaterThan(1);
});
