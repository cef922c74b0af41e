import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseJsonc } from '../jsonc.ts';
import { Reporter, REPORTS } from '../ros/reports.ts';
import { branchInputs } from '../run/branch.ts';
import { simulationOf, stepTo } from '../run/run.fixture.ts';

const PARKED = { controller: { kind: 'manual' }, world: { marks: false }, vehicle: { start: { gear: 'P' } } };
const BEND = {
  durationS: 8,
  controller: {
    kind: 'path',
    waypoints: [
      { xM: 8, yM: 0 },
      { xM: 30, yM: 12 },
    ],
  },
};

/** Every message of a topic over a run, with the time at which it went out. */
function published(scenario, topic) {
  const sim = simulationOf(scenario);
  const reporter = new Reporter(sim.polaris, sim.stepHz, { latitudeDeg: 0, longitudeDeg: 0 }, sim.sensors);
  const report = REPORTS.find((each) => each.topic.endsWith(topic));
  const messages = [];
  stepTo(sim, Infinity, () => {
    reporter.advance();
    if (reporter.isDue(report)) messages.push({ ...reporter.message(report), outS: reporter.timeS });
  });
  return messages;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const rms = (values) => Math.sqrt(mean(values.map((value) => value * value)));
const deviation = (values) => Math.sqrt(rms(values) ** 2 - mean(values) ** 2);
const correlation = (a, b) => mean(a.map((value, i) => value * b[i])) / (rms(a) * rms(b));
const stampS = ({ header: { stamp } }) => stamp.sec + stamp.nanosec / 1e9;
const within = (value, expected, share) => expect(Math.abs(value / expected - 1)).toBeLessThan(share);

describe('GNSS', () => {
  it('has the deviation, correlation time, rate and latency that it is given', () => {
    const gnss = { rateHz: 20, sigmaM: 0.3, wanderS: 0.1, latencyMs: 100 };
    const sensors = { gnss, heading: { sigmaDeg: 2, biasDeg: 1 } };
    const poses = published({ ...PARKED, durationS: 200, sensors }, '/odom_measured');
    expect(poses.length).toBe(200 * 20 - 2);
    expect(poses.every((pose) => Math.abs(pose.outS - stampS(pose) - 0.1) < 1e-8)).toBe(true);

    // 200 s hold a thousand independent errors, which fix a deviation to about 2%.
    const [east, north, up] = ['x', 'y', 'z'].map((axis) => poses.map(({ pose }) => pose.pose.position[axis]));
    for (const [errors, sigmaM] of [
      [east, 0.3],
      [north, 0.3],
      [up, 0.6],
    ])
      within(rms(errors), sigmaM, 0.07);
    within(correlation(east.slice(2), east.slice(0, -2)), Math.exp(-1), 0.15);
    expect(Math.abs(correlation(east, north))).toBeLessThan(0.08);
    const headingsDeg = poses.map(({ pose }) => (360 / Math.PI) * Math.asin(pose.pose.orientation.z));
    within(mean(headingsDeg), 1, 0.1);
    within(deviation(headingsDeg), 2, 0.04);
  });

  it('says when it floats and when it has no fix, and then gives no pose', () => {
    const gnss = { rateHz: 1, latencyMs: 0, floats: [{ atS: 2, ms: 1000 }], outages: [{ atS: 3, ms: 2000 }] };
    const scenario = { durationS: 5, sensors: { preset: 'rtk', gnss } };
    const fixes = published(scenario, '/fix');
    expect(fixes.map(({ status }) => status.status)).toEqual([2, 0, -1, -1, 2]);
    expect(fixes.map((fix) => fix.position_covariance[0])).toEqual([0.02 ** 2, 0.4 ** 2, 0, 0, 0.02 ** 2]);
    expect(fixes.map(({ latitude }) => Number.isNaN(latitude))).toEqual([false, false, true, true, false]);
    expect(fixes.map(stampS)).toEqual([1, 2, 3, 4, 5]);
    expect(published(scenario, '/odom_measured').map(stampS)).toEqual([1, 2, 5]);

    const sim = stepTo(simulationOf(scenario), 240);
    const lastM = sim.read('sensors.xM');
    expect([stepTo(sim, 540).read('sensors.xM'), sim.read('sensors.gnss.ageS')]).toEqual([lastM, 2.5]);
    expect(sim.events.filter(({ kind }) => kind === 'gnss').map(({ step }) => step)).toEqual([240, 360]);
  });

  it('reports where the antenna is, which on a slope is downhill of the vehicle', () => {
    const sensors = { gnss: { antennaAheadM: 1.5, antennaUpM: 2 } };
    const [fix] = published({ ...PARKED, durationS: 0.01, sensors }, '/fix');
    // A degree of longitude is 111,319 m at the equator.
    expect([fix.longitude * 111_319, fix.altitude]).toEqual([expect.closeTo(1.5, 2), expect.closeTo(2, 2)]);
    const sim = simulationOf({
      vehicle: { start: { yawRad: Math.PI / 2 } },
      world: { terrain: { slopeDeg: 10 } },
      sensors,
    });
    expect(sim.read('vehicle.rollRad')).toBeLessThan(-0.17);
    expect(sim.read('sensors.gnss.leftErrorM')).toBeCloseTo(-2 * Math.sin(sim.read('vehicle.rollRad')), 2);
  });
});

describe('the IMU', () => {
  it('has the bias and the deviation that it is given', () => {
    const imu = { gyroSigmaRadPerS: 0.01, gyroBiasRadPerS: 0.02, accelSigmaMps2: 0.2, accelBiasMps2: -0.5 };
    const samples = published({ ...PARKED, durationS: 40, sensors: { imu } }, '/data_raw');
    const [rates, ups] = [
      samples.map((each) => each.angular_velocity.z),
      samples.map((each) => each.linear_acceleration.z),
    ];
    within(mean(rates), 0.02, 0.03);
    within(deviation(rates), 0.01, 0.04);
    within(mean(ups), 9.81 - 0.5, 0.002);
    within(deviation(ups), 0.2, 0.04);
    expect(samples[0].angular_velocity_covariance).toEqual([1e-4, 0, 0, 0, 1e-4, 0, 0, 0, 1e-4]);
  });

  it('sits at the rear axle, which in a steady turn is not pulled backward as the centre of mass is', () => {
    const sim = stepTo(simulationOf({ durationS: 25, controller: { speedMps: 2, steeringDeg: 500 }, sensors: {} }));
    const [rate, aheadM] = [sim.read('vehicle.yawRateRadPerS'), sim.polaris.comBody.x];
    const atCentre = sim.read('vehicle.accelMps2') + 9.81 * Math.sin(sim.read('vehicle.pitchRad'));
    within(sim.read('sensors.accelMps2') - atCentre, rate * rate * aheadM, 0.05);
  });
});

it('rounds reports to the steps of their CAN frames, only when asked', () => {
  const drive = { durationS: 1, controller: { steeringDeg: 33.33 }, vehicle: { start: { speedMps: 2 } } };
  const offGrid = (resolution, topic, field, step) =>
    published({ ...drive, sensors: { resolution } }, topic).some(
      (each) => Math.abs(each[field] / step - Math.round(each[field] / step)) > 1e-6,
    );
  for (const report of [
    ['/steering/report', 'steering_wheel_angle', 0.1],
    ['/wheel_speeds', 'rear_left', 0.01],
    ['/ulc/report', 'vel_meas', 0.02],
  ]) {
    expect([offGrid(false, ...report), offGrid(true, ...report)]).toEqual([true, false]);
  }
});

it('leaves the drive as it was when ideal, and each sensor alone when another changes', () => {
  const end = (sensors) => stepTo(simulationOf({ ...BEND, sensors }));
  expect(end({ preset: 'ideal' }).summary().vehicle).toEqual(end(undefined).summary().vehicle);
  const rtk = end({ preset: 'rtk' }).summary().vehicle;
  expect(rtk).not.toEqual(end(undefined).summary().vehicle);
  expect(end({ preset: 'rtk', imu: { accelSigmaMps2: 1 } }).summary().vehicle).toEqual(rtk);
});

it('goes on from a snapshot with its fixes still on their way, and can be changed by a branch but not added', () => {
  const scenario = { ...BEND, sensors: { preset: 'standalone', gnss: { latencyMs: 700 } } };
  const [original, copy] = [stepTo(simulationOf(scenario), 333), simulationOf(scenario)];
  copy.restore(original.snapshot());
  expect(stepTo(copy).stateHash()).toBe(stepTo(original).stateHash());

  const branching = { step: 100, sameArrivals: false, settings: { 'sensors.preset': 'rtk' } };
  const inputs = branchInputs(original.setup, [], branching);
  expect(stepTo(simulationOf(scenario, { inputs })).read('sensors.gnss.sigmaM')).toBe(0.02);
  expect(() => branchInputs(simulationOf(BEND).setup, [], branching)).toThrow(/sensors: .*"ideal"/);
});

it('lets the RTK example pass on ideal sensors and on fixed RTK, and crush crop only after the drop to float', () => {
  const example = parseJsonc(readFileSync('resources/examples/rtk-float.jsonc', 'utf8')).value;
  for (const sensors of [{ ...example.sensors, preset: 'ideal' }, { preset: 'rtk' }]) {
    expect(stepTo(simulationOf({ ...example, sensors })).summary().passed).toBe(true);
  }
  const sim = stepTo(simulationOf(example), 1200);
  expect(sim.read('farm.crushedM2')).toBe(0);
  expect(stepTo(sim).summary().passed).toBe(false);
});
