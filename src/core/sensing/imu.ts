import { normal, randomStream } from '../math/random.ts';
import { GRAVITY_MPS2 } from '../math/scalar.ts';
import { vec3, type Vec3 } from '../math/vec3.ts';
import type { SensorSettings } from '../scenario/sensors.ts';
import type { Polaris } from '../vehicle/polaris.ts';

/** Gyros and accelerometers at base_footprint, along the body's axes. At rest they read +g upward. */
export class Imu {
  readonly state = { rateRadPerS: vec3(), forceMps2: vec3(), trueRateRadPerS: vec3() };
  private readonly polaris: Polaris;
  private readonly stepHz: number;
  private settings!: SensorSettings['imu'];
  private streams = { gyro: 0, accel: 0 };

  constructor(polaris: Polaris, stepHz: number) {
    this.polaris = polaris;
    this.stepHz = stepHz;
    Object.assign(this.state.trueRateRadPerS, polaris.angularVelocityBody());
  }

  configure({ imu }: SensorSettings, seed: number): void {
    this.settings = imu;
    this.streams = { gyro: randomStream(seed, 'imu.gyro'), accel: randomStream(seed, 'imu.accel') };
  }

  step(step: number): void {
    const { state, polaris, stepHz, settings, streams } = this;
    const { rateRadPerS: rate, forceMps2: force, trueRateRadPerS: before } = state;
    const { forward, left, up, twist } = polaris.rig;
    const { wx, wy, wz } = twist;
    const [ax, ay, az] = [(wx - before.x) * stepHz, (wy - before.y) * stepHz, (wz - before.z) * stepHz];
    before.x = rate.x = wx;
    before.y = rate.y = wy;
    before.z = rate.z = wz;

    // A point of a rigid body at r from its centre of mass gains α × r + ω × (ω × r). Here r is minus `com`.
    const { accelerationBody: centre, comBody: com } = polaris;
    const along = wx * com.x + wy * com.y + wz * com.z;
    const spin = wx * wx + wy * wy + wz * wz;
    force.x = centre.x + GRAVITY_MPS2 * forward.z - (ay * com.z - az * com.y) - (wx * along - spin * com.x);
    force.y = centre.y + GRAVITY_MPS2 * left.z - (az * com.x - ax * com.z) - (wy * along - spin * com.y);
    force.z = centre.z + GRAVITY_MPS2 * up.z - (ax * com.y - ay * com.x) - (wz * along - spin * com.z);

    spoil(rate, settings.gyroBiasRadPerS, settings.gyroSigmaRadPerS, streams.gyro, step);
    spoil(force, settings.accelBiasMps2, settings.accelSigmaMps2, streams.accel, step);
  }
}

function spoil(vector: Vec3, bias: number, sigma: number, stream: number, step: number): void {
  vector.x += bias + (sigma && sigma * normal(stream, 3 * step));
  vector.y += bias + (sigma && sigma * normal(stream, 3 * step + 1));
  vector.z += bias + (sigma && sigma * normal(stream, 3 * step + 2));
}
