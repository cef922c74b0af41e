/** A step steer of Project Chrono's multibody Polaris MRZR, on TMeasy tyres, and the same done here. */
import { DEGREE } from '../math/scalar.ts';
import { DriveMode, Gear } from './command.ts';
import { TestDrive } from './drive.fixture.ts';

export interface Response {
  readonly timeS: number;
  readonly yawRateRadPerS: number;
  readonly rollDeg: number;
}

/** Seconds from the start of the step, yaw rate, and roll in radians. */
// prettier-ignore
export const CHRONO: readonly Response[] = [
  [0, 0, 0], [0.05, 0.019, 0.0008], [0.1, 0.081, 0.0044], [0.15, 0.151, 0.0093], [0.21, 0.202, 0.0135],
  [0.25, 0.222, 0.0154], [0.31, 0.24, 0.0179], [0.41, 0.251, 0.0214], [0.5, 0.255, 0.0236], [0.7, 0.253, 0.0267],
  [1, 0.251, 0.0278], [1.5, 0.248, 0.0273], [2, 0.246, 0.0269], [2.5, 0.243, 0.0264], [3, 0.24, 0.0259],
  [3.5, 0.237, 0.0255], [4, 0.235, 0.0253],
].map(([timeS, yawRateRadPerS, rollRad]) => ({ timeS, yawRateRadPerS, rollDeg: rollRad / DEGREE }));

/** Its mass and geometry. The springs, dampers and tyres stay the Ranger's, and the steering follows at once. */
const MRZR = {
  'chassis.dry_mass_kg': 1278,
  'occupants.count': 0,
  'chassis.wheelbase_m': 2.722,
  'chassis.com_height_m': 0.633,
  'chassis.com_behind_front_axle_share': 0.567,
  'chassis.roll_gyration_m': Math.sqrt(398 / 1378),
  'chassis.pitch_gyration_m': Math.sqrt(1397 / 1378),
  'chassis.yaw_gyration_m': Math.sqrt(1788 / 1378),
  'tyres.front_track_m': 1.202,
  'tyres.rear_track_m': 1.226,
  'tyres.radius_m': 0.322,
  'steering.lag_s': 0,
  'steering.max_rate_deg_s': 2000,
  'dbw.steering_rate_deg_s': 2000,
  'dbw.steering_accel_deg_s2': 50_000,
};

/** As there, the road wheels turn to 0.0856 rad in 0.1 s, and the speed sags from 8.32 to 7.85 m/s in 4 s. */
export function stepSteer(): Response[] {
  const drive = new TestDrive({ overrides: MRZR, speedMps: 8.32, gear: Gear.high, driveMode: DriveMode.turf });
  drive.run(3, { speedMps: 8.32, steeringDeg: 0 });
  return Array.from({ length: 481 }, (_, step) => {
    const timeS = step * drive.dt;
    const steeringDeg = ((17 * 0.0856) / DEGREE) * Math.min(1, timeS / 0.1);
    drive.step({ speedMps: 8.32 - (0.47 * timeS) / 4, steeringDeg });
    return { timeS, yawRateRadPerS: drive.polaris.angularVelocityBody().z, rollDeg: drive.polaris.roll() / DEGREE };
  });
}

/** The figures at the end, and the time to 90% of that yaw rate. */
export function figuresOf(responses: readonly Response[]): Record<'yawRateRadPerS' | 'riseS' | 'rollDeg', number> {
  const { yawRateRadPerS, rollDeg } = responses[responses.length - 1];
  const riseS = responses.find((response) => response.yawRateRadPerS >= 0.9 * yawRateRadPerS)!.timeS;
  return { yawRateRadPerS, riseS, rollDeg };
}
