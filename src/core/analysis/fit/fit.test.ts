import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseJsonc } from '../../jsonc.ts';
import { normal, randomStream } from '../../math/random.ts';
import { simulationOf, stepTo } from '../../run/run.fixture.ts';
import { DEFAULT_PARAMETER_VALUES } from '../../vehicle/parameters.ts';
import { FIT_SIGNALS, joinSamples, prepareDrive } from './drive.ts';
import { fitModel } from './fit.ts';
import { FitModel } from './model.ts';
import { parseUnknowns } from './unknowns.ts';

const DRIVE = parseJsonc(readFileSync('resources/examples/fitting-drive.jsonc', 'utf8')).value;
const NOISE = { speed: 0.02, yawRate: 0.003, roll: 0.001, engine: 10, steering: 0.1 };

/** The drive's signals, with noise, from a vehicle that has these overrides. */
function logOf(overrides, scenario = {}, names = Object.keys(FIT_SIGNALS)) {
  const sim = simulationOf({ ...DRIVE, ...scenario, vehicle: { ...DRIVE.vehicle, overrides } });
  const columns = names.map((name) => [
    name,
    sim.signals.findIndex(({ key }) => key === FIT_SIGNALS[name]),
    new Float32Array(sim.totalSteps + 1),
  ]);
  stepTo(sim, Infinity, () => {
    const row = sim.channels();
    for (const [name, place, column] of columns)
      column[sim.steps] = row[place] + (NOISE[name] ?? 0) * normal(randomStream(1, name), sim.steps);
  });
  return Object.fromEntries(columns.flatMap(([name, place, column]) => (place < 0 ? [] : [[name, column]])));
}

function fit(columns, vary) {
  const model = new FitModel(prepareDrive(columns, 120), simulationOf(DRIVE).setup);
  const work = { simulate: async (...task) => model.simulate(...task), stepped: () => true };
  return fitModel(model, parseUnknowns(vary), DEFAULT_PARAMETER_VALUES, work);
}

it('recovers twelve hidden changes within 3% from a noisy minute', { timeout: 180_000 }, async () => {
  const hidden = {
    ...{ 'steering.ratio': 19.5, 'steering.offset_deg': 6, 'steering.lag_s': 0.11, 'steering.dead_time_s': 0.06 },
    ...{ 'dbw.steering_rate_deg_s': 240, 'tyres.firm_slip_stiffness': 11, 'suspension.rear_roll_nm_deg': 380 },
    ...{ 'tyres.extra_rolling': 0.02, 'brakes.max_torque_nm': 2500, 'cvt.efficiency': 0.76 },
    ...{ 'cvt.low_ratio': 2.7, 'cvt.light_shift_rpm': 3300 },
  };
  const { parameters, heldOut, warnings } = await fit(logOf(hidden), Object.keys(hidden));
  const missed = Object.entries(hidden).filter(([key, value]) => !(Math.abs(parameters[key].value / value - 1) < 0.03));
  expect(missed).toEqual([]);
  expect(
    Object.entries(hidden).filter(([key, value]) => value < parameters[key].low || value > parameters[key].high),
  ).toEqual([]);
  expect(warnings).toEqual([]);
  // Four samples are averaged in a block, which halves the noise.
  expect(heldOut['vehicle.yawRateRadPerS'].after).toBeLessThan(0.6 * NOISE.yawRate);
  expect(heldOut['vehicle.yawRateRadPerS'].before).toBeGreaterThan(5 * NOISE.yawRate);
});

it('fits the chassis from a log with no commands, and says what that cannot show', async () => {
  const log = logOf({ 'steering.ratio': 21 }, { durationS: 22 }, ['speed', 'steering', 'yawRate']);
  log.steering.fill(NaN, 2100, 2200);
  const { parameters, heldOut } = await fit(log, [
    'polaris.steering.ratio=12..25',
    'steering.lag_s',
    'brakes.max_torque_nm',
  ]);
  expect(parameters['polaris.steering.ratio']).toMatchObject({ value: expect.closeTo(21, 0), determined: true });
  expect(parameters['steering.lag_s']).toMatchObject({
    low: 0,
    high: 1,
    determined: false,
    note: expect.stringMatching(/no steering command.*Step the steering/),
  });
  expect(parameters['brakes.max_torque_nm']).toMatchObject({ value: 3300, determined: false });
  expect(Object.keys(heldOut)).toEqual(['vehicle.yawRateRadPerS']);
});

it('scores a fit without two values that the log cannot tell apart', async () => {
  const log = logOf({ 'cvt.efficiency': 0.7 }, { durationS: 14 }, ['speed', 'throttle', 'brake']);
  const vary = ['cvt.efficiency', 'driveline.efficiency'];
  const { parameters, heldOut } = await fit(log, vary);
  for (const key of vary)
    expect(parameters[key]).toMatchObject({ determined: false, note: expect.stringContaining('not saved') });
  expect(heldOut['vehicle.speedMps'].after).toBe(heldOut['vehicle.speedMps'].before);
});

it('warns when a dead time that it was not asked to fit passes for lag', async () => {
  const log = logOf({ 'steering.dead_time_s': 0.06 }, { durationS: 22 }, ['speed', 'steering', 'steeringCmd']);
  const { parameters, warnings } = await fit(log, ['steering.lag_s']);
  expect(parameters['steering.lag_s'].value).toBeGreaterThan(0.06);
  expect(warnings).toContainEqual(expect.stringMatching(/dbw.steeringDeg.* is not noise/));
});

it('says so when the truth lies beyond the range', async () => {
  const log = logOf({ 'steering.lag_s': 0.2 }, { durationS: 22 }, ['speed', 'steering', 'steeringCmd']);
  const { parameters } = await fit(log, ['steering.lag_s=0.02..0.12']);
  expect(parameters['steering.lag_s']).toMatchObject({
    value: 0.12,
    note: expect.stringContaining('end of its range'),
  });
});

it.each([
  [-1, /opposite sign/],
  [180 / Math.PI, /about 5\d times .* unit/],
])('blames the log for a yaw rate that is %d times the truth', async (scale, message) => {
  const log = logOf({}, { durationS: 14 }, ['speed', 'steering', 'yawRate']);
  const { warnings } = await fit({ ...log, yawRate: log.yawRate.map((rate) => scale * rate) }, ['steering.ratio']);
  expect(warnings[0]).toMatch(message);
});

it.each([4, 12])('says truly that a drive of %d s is too short', (seconds) => {
  const speed = new Float32Array(120 * seconds).fill(2);
  expect(() => prepareDrive({ speed }, 120)).toThrow(`moves for only ${seconds} s`);
});

it('joins held samples with lines, and leaves gaps and long constants alone', () => {
  const joined = joinSamples(Float32Array.of(0, 0, 0, 3, 3, NaN, 1, 1, 1, 1, 1, 2), 3);
  expect([...joined]).toEqual([0, 1, 2, 3, 3, NaN, 1, 1, 1, 1, 1, 2]);
});

it.each([
  [{ yawRate: 1 }, [], /no vehicle.speedMps/],
  [{ speed: 0, steering: 5, yawRate: 0 }, [], /never moves/],
  [{ speed: 2 }, [], /nothing to fit to/],
  [{ speed: 2, steering: 5, yawRate: 0 }, ['link.delayMs=0..5'], /link.delayMs: A fit varies the vehicle alone/],
  [{ speed: 2, steering: 5, yawRate: 0 }, ['steering.ratio=1..20'], /steering.ratio: 1 is out of range/],
  [{ speed: 2, steering: 5, yawRate: 0 }, ['occupants.count'], /a count/],
])('refuses %j with %j', async (levels, vary, message) => {
  const columns = Object.fromEntries(
    Object.entries(levels).map(([name, level]) => [name, new Float32Array(2000).fill(level)]),
  );
  await expect(async () => fit(columns, vary)).rejects.toThrow(message);
});
