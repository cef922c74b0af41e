/** The scenario keys for what a controller can know of the vehicle. */
import { z } from 'zod';
import { MAX_DURATION_S, MAX_LIST_LENGTH, quantity } from './fields.ts';

const spans = z
  .array(
    z.strictObject({
      atS: quantity(0, MAX_DURATION_S, 's', 'When it begins, in solver time.'),
      ms: quantity(0, 1000 * MAX_DURATION_S, 'ms', 'How long it lasts.'),
    }),
  )
  .max(MAX_LIST_LENGTH);

const gnss = z.strictObject({
  rateHz: quantity(0.1, 1000, 'Hz', 'Fixes each second, and at most one a step.'),
  sigmaM: quantity(
    0,
    100,
    'm',
    "The error's standard deviation along each horizontal axis. In height it is twice that.",
  ),
  wanderS: quantity(0, 3600, 's', "The error's correlation time. At 0, each fix has an error of its own."),
  latencyMs: quantity(0, 10_000, 'ms', 'From a measurement until its fix is out, before the link back.'),
  rtk: z.boolean().describe('Report a fix as RTK, except during floats.'),
  floatSigmaM: quantity(0, 100, 'm', 'What takes the place of sigmaM during floats.'),
  floats: spans.describe('RTK drops to float.'),
  outages: spans.describe('There is no fix, and the measured pose stands still.'),
  antennaAheadM: quantity(-5, 5, 'm', 'The antenna, ahead of base_footprint.'),
  antennaLeftM: quantity(-5, 5, 'm', 'The antenna, to the left of base_footprint.'),
  antennaUpM: quantity(0, 5, 'm', 'The antenna, above base_footprint. It sways as the body leans.'),
});

const heading = z.strictObject({
  sigmaDeg: quantity(0, 90, 'deg', "The standard deviation of each fix's heading."),
  biasDeg: quantity(-90, 90, 'deg', 'Added to every heading, as by antennas that are not in line with the body.'),
});

const imu = z.strictObject({
  gyroSigmaRadPerS: quantity(0, 1, 'rad/s', 'The standard deviation of each sample of each rate.'),
  gyroBiasRadPerS: quantity(-1, 1, 'rad/s', 'Added to each rate.'),
  accelSigmaMps2: quantity(0, 10, 'm/s²', 'The standard deviation of each sample of each acceleration.'),
  accelBiasMps2: quantity(-10, 10, 'm/s²', 'Added to each acceleration.'),
});

export const sensorOptions = z.strictObject({
  preset: z
    .enum(['ideal', 'rtk', 'standalone'])
    .default('ideal')
    .describe('Estimated figures of a typical receiver and IMU, or no error at all. Keys written beside it win.'),
  gnss: gnss.partial().prefault({}).describe('The satellite receiver.'),
  heading: heading.partial().prefault({}).describe('The heading, which comes with each fix.'),
  imu: imu.partial().prefault({}).describe('The gyros and accelerometers, at base_footprint.'),
  resolution: z.boolean().optional().describe("Round wheel speeds and reports as ds_dbw's CAN frames do."),
});
type SensorOptions = z.output<typeof sensorOptions>;

/** The options with their preset filled in. */
export interface SensorSettings {
  readonly gnss: z.output<typeof gnss>;
  readonly heading: z.output<typeof heading>;
  readonly imu: z.output<typeof imu>;
  readonly resolution: boolean;
}

const IDEAL: SensorSettings = {
  gnss: {
    ...{ rateHz: 1000, sigmaM: 0, wanderS: 10, latencyMs: 0, rtk: true, floatSigmaM: 0, floats: [], outages: [] },
    ...{ antennaAheadM: 0, antennaLeftM: 0, antennaUpM: 0 },
  },
  heading: { sigmaDeg: 0, biasDeg: 0 },
  imu: { gyroSigmaRadPerS: 0, gyroBiasRadPerS: 0, accelSigmaMps2: 0, accelBiasMps2: 0 },
  resolution: false,
};

const MEMS_IMU = { gyroSigmaRadPerS: 0.002, gyroBiasRadPerS: 0.001, accelSigmaMps2: 0.05, accelBiasMps2: 0.03 };

/** Estimates, not measurements. A saved run names its preset and not these values, so a released one never changes. */
export const SENSOR_PRESETS: Readonly<Record<SensorOptions['preset'], SensorSettings>> = {
  ideal: IDEAL,
  rtk: {
    gnss: { ...IDEAL.gnss, rateHz: 10, sigmaM: 0.02, latencyMs: 50, floatSigmaM: 0.4 },
    heading: { sigmaDeg: 0.2, biasDeg: 0 },
    imu: MEMS_IMU,
    resolution: true,
  },
  standalone: {
    gnss: { ...IDEAL.gnss, rateHz: 5, sigmaM: 1.2, wanderS: 30, latencyMs: 100, rtk: false },
    heading: { sigmaDeg: 2, biasDeg: 0 },
    imu: MEMS_IMU,
    resolution: true,
  },
};

export function sensorSettings(options: Partial<SensorOptions> = {}): SensorSettings {
  const preset = SENSOR_PRESETS[options.preset ?? 'ideal'];
  return {
    gnss: { ...preset.gnss, ...options.gnss },
    heading: { ...preset.heading, ...options.heading },
    imu: { ...preset.imu, ...options.imu },
    resolution: options.resolution ?? preset.resolution,
  };
}
