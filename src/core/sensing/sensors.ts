import type { Channel } from '../kernel/channel.ts';
import type { EventLog } from '../kernel/event-log.ts';
import type { Part } from '../kernel/part.ts';
import { figure } from '../numbers.ts';
import { FIX_KINDS, FixKind, roundTo, SPEED_STEP_MPS, STEERING_STEP_DEG, type Measurements } from '../ros/measured.ts';
import type { InForce } from '../scenario/amend.ts';
import type { Scenario } from '../scenario/schema.ts';
import { sensorSettings, type SensorSettings } from '../scenario/sensors.ts';
import type { Observation, Polaris } from '../vehicle/polaris.ts';
import { Gnss } from './gnss.ts';
import { Imu } from './imu.ts';

// prettier-ignore
export const SENSOR_SIGNALS: readonly Channel[] = [
  { key: 'sensors.xM', unit: 'm', aggregate: 'level', meaning: 'East position of base_footprint, by the latest fix.' },
  { key: 'sensors.yM', unit: 'm', aggregate: 'level', meaning: 'North position of base_footprint, by the latest fix.' },
  { key: 'sensors.yawRad', unit: 'rad', aggregate: 'level', meaning: 'Heading, by the latest fix.' },
  { key: 'sensors.speedMps', unit: 'm/s', aggregate: 'level', meaning: 'Forward speed, by the front wheels.' },
  { key: 'sensors.steeringDeg', unit: 'deg', aggregate: 'level', meaning: 'Steering-wheel angle, as reported.' },
  { key: 'sensors.yawRateRadPerS', unit: 'rad/s', aggregate: 'level', meaning: "The IMU's yaw rate." },
  { key: 'sensors.accelMps2', unit: 'm/s²', aggregate: 'level', meaning: "The IMU's forward acceleration, with its share of gravity." },
  { key: 'sensors.lateralAccelMps2', unit: 'm/s²', aggregate: 'level', meaning: "The IMU's acceleration to the left, with its share of gravity." },
  { key: 'sensors.gnss.fix', unit: '', aggregate: 'state', states: FIX_KINDS, meaning: 'The kind of the latest fix.' },
  { key: 'sensors.gnss.sigmaM', unit: 'm', aggregate: 'level', meaning: 'The standard deviation that the latest position came with.' },
  { key: 'sensors.gnss.errorM', unit: 'm', aggregate: 'level', meaning: 'How far that position was from the truth when it was measured.' },
  { key: 'sensors.gnss.leftErrorM', unit: 'm', aggregate: 'level', meaning: 'How far left of the truth. A controller that believes it steers as far to the right.' },
  { key: 'sensors.gnss.ageS', unit: 's', aggregate: 'level', meaning: 'Time since that position was measured.' },
];

/** What the vehicle can tell a controller of itself. */
export class Sensors implements Part<InForce>, Measurements {
  readonly id = 'sensors';
  readonly version = 1;
  readonly role = 'physical';
  readonly signals = SENSOR_SIGNALS;
  readonly state: { readonly gnss: Gnss['state']; readonly imu: Imu['state'] };
  readonly views = { sensors: () => ({ fix: this.fix, imu: this.imu }) };
  private readonly gnss: Gnss;
  private readonly inertial: Imu;
  private readonly polaris: Polaris;
  private readonly events: EventLog;
  private settings!: SensorSettings;

  constructor(scenario: Scenario, polaris: Polaris, events: EventLog) {
    this.polaris = polaris;
    this.events = events;
    this.gnss = new Gnss(polaris, scenario.host.stepHz);
    this.inertial = new Imu(polaris, scenario.host.stepHz);
    this.state = { gnss: this.gnss.state, imu: this.inertial.state };
    this.configure({ scenario, taped: false });
    this.gnss.start();
    this.inertial.step(0);
  }

  get fix(): Gnss['state']['fix'] {
    return this.state.gnss.fix;
  }

  get fixIsNew(): boolean {
    return this.state.gnss.outStep === this.polaris.steps;
  }

  get imu(): Imu['state'] {
    return this.state.imu;
  }

  get imuSigma(): Measurements['imuSigma'] {
    return { rateRadPerS: this.settings.imu.gyroSigmaRadPerS, forceMps2: this.settings.imu.accelSigmaMps2 };
  }

  get rounds(): boolean {
    return this.settings.resolution;
  }

  get speedMps(): number {
    const { wheels } = this.polaris.state;
    const speedMps = ((wheels[0].spinRadPerS + wheels[1].spinRadPerS) / 2) * this.polaris.parameters().tyres.radiusM;
    return this.rounds ? roundTo(speedMps, SPEED_STEP_MPS) : speedMps;
  }

  configure({ scenario }: InForce): void {
    this.settings = sensorSettings(scenario.sensors!);
    this.gnss.configure(this.settings, scenario.seed);
    this.inertial.configure(this.settings, scenario.seed);
  }

  step(number: number): void {
    const before = this.fix.kind;
    this.gnss.step(number);
    this.inertial.step(number);
    if (this.fix.kind !== before) this.events.add('gnss', number, this.describeFix());
  }

  /** The measured counterpart of `Polaris.observe`. */
  observe(out: Observation): void {
    out.xM = this.fix.footprintM.x;
    out.yM = this.fix.footprintM.y;
    out.yawRad = this.fix.yawRad;
    out.speedMps = this.speedMps;
  }

  sample(row: Float64Array, at: number): void {
    const { fix, imu, polaris } = this;
    const { angleDeg } = polaris.state.dbw.steering;
    row[at++] = fix.footprintM.x;
    row[at++] = fix.footprintM.y;
    row[at++] = fix.yawRad;
    row[at++] = this.speedMps;
    row[at++] = this.rounds ? roundTo(angleDeg, STEERING_STEP_DEG) : angleDeg;
    row[at++] = imu.rateRadPerS.z;
    row[at++] = imu.forceMps2.x;
    row[at++] = imu.forceMps2.y;
    row[at++] = fix.kind;
    row[at++] = fix.sigmaM;
    row[at++] = fix.errorM;
    row[at++] = fix.leftErrorM;
    row[at] = Math.max(0, polaris.timeS - fix.timeS);
  }

  private describeFix(): string {
    const { kind, sigmaM } = this.fix;
    if (kind === FixKind.none) return 'GNSS lost its fix: the measured pose stands still';
    const change = ['', 'GNSS has a standalone fix', 'RTK is down to float', 'RTK is fixed'][kind];
    return `${change}: ±${figure(sigmaM, 'm', 2)}`;
  }
}
