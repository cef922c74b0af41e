import { describe, expect, test } from 'vitest';
import { loadTree, saveTree } from '../../kernel/tree.ts';
import { Gear } from '../command.ts';
import { TestDrive } from '../drive.fixture.ts';
import { expectWithin } from '../within.fixture.ts';

const OUTPUTS = {
  steering: [{ steeringDeg: 90 }, (dbw) => dbw.steering.angleDeg],
  brakes: [{ brake: 50 }, (dbw) => dbw.brake.outputPercent],
  throttle: [{ throttle: 50 }, (dbw) => dbw.throttle.outputPercent],
} as const;

describe.each(Object.entries(OUTPUTS))('dead time in the %s', (name, [controls, read]) => {
  const driveWith = (deadTimeS) => new TestDrive({ overrides: { [`${name}.dead_time_s`]: deadTimeS } });
  const record = (drive, steps) => Array.from({ length: steps }, () => (drive.step(controls), read(drive.state.dbw)));

  test('gives the same answer, later', () => {
    const prompt = record(driveWith(0), 60);
    const late = record(driveWith(0.1), 72);
    expect(prompt[0]).toBeGreaterThan(0);
    late.forEach((value, step) => expect(value).toBeCloseTo(prompt[step - 12] ?? 0, 9));
  });

  test('goes with a snapshot', () => {
    const [drive, other] = [driveWith(0.104), driveWith(0.104)];
    record(drive, 8);
    const words = [];
    saveTree(drive.state, words);
    loadTree(other.state, Float64Array.from(words));
    other.polaris.refresh();
    expect(record(other, 30)).toEqual(record(drive, 30));
  });
});

test('half a step of dead time lies half way', () => {
  const [early, half, late] = [12, 12.5, 13].map((steps) => {
    const drive = new TestDrive({ overrides: { 'throttle.dead_time_s': steps / 120 } });
    return drive.run(0.2, { throttle: 50 }).state.dbw.throttle.outputPercent;
  });
  expect(early).toBeGreaterThan(late);
  expect(half).toBeCloseTo((early + late) / 2, 9);
});

/** As a steering-wheel angle. */
const roadDeg = ({ polaris }) => (Math.atan(polaris.rig.bicycleTan) * 17 * 180) / Math.PI;

test('with an offset, a wheel that reports 0 turns the Ranger, and a released one comes to rest at the offset', () => {
  const drive = new TestDrive({ speedMps: 3, overrides: { 'steering.offset_deg': 17 } });
  drive.run(2, { speedMps: 3, steeringDeg: 0 });
  expect(drive.state.dbw.steering.angleDeg).toBe(0);
  expect(roadDeg(drive)).toBeCloseTo(-17, 6);
  expect(drive.polaris.yaw()).toBeLessThan(-0.02);
  expect(drive.run(15, { speedMps: 3 }).state.dbw.steering.angleDeg).toBeCloseTo(17, 2);
});

test('the road wheels trail by half the backlash, and stay put while it is crossed', () => {
  const drive = new TestDrive({ overrides: { 'steering.backlash_deg': 10 } });
  const angles = [4, 50, 42, 30].map((steeringDeg) => roadDeg(drive.run(1.5, { steeringDeg })));
  [0, 45, 45, 35].forEach((expected, i) => expect(angles[i]).toBeCloseTo(expected, 1));
});

test('a pedal does nothing within its dead band, and all at full travel', () => {
  const overrides = { 'throttle.dead_band_percent': 20, 'brakes.dead_band_percent': 20 };
  const engineAt = (throttle, options) => new TestDrive(options).run(2, { throttle }).state.engine.speedRadPerS;
  expect(engineAt(19, { overrides })).toBe(engineAt(0, {}));
  expectWithin(engineAt(60, { overrides }), engineAt(50, {}), 0.03);

  const brakeNm = (brake) => {
    const drive = new TestDrive({ overrides, gear: Gear.neutral }).run(2, { brake });
    return drive.polaris.rig.corners.reduce((sum, corner) => sum + corner.brakeNms / drive.dt, 0);
  };
  [0, 1650, 3300].forEach((expected, i) => expect(brakeNm([20, 60, 100][i])).toBeCloseTo(expected, 1));
});
