/** What the vehicle publishes, and how often. */
import type { Polaris } from '../vehicle/polaris.ts';
import * as dbw from '../vehicle/reports.ts';
import { toDegrees, type Origin } from '../world/earth.ts';
import { driveModeParts, NAMESPACE, type RosMessage } from './commands.ts';
import { zeroMessage } from './definitions.ts';
import { FixKind, measuredFix, measuredImu, measuredOdometry, rounded, type Measurements } from './measured.ts';
import { posesOf, type Whereabouts } from './route.ts';

export interface Report {
  readonly topic: string;
  readonly type: string;
  /** ds_dbw's nominal period, or 0 for every step. */
  readonly periodMs: number;
  readonly frameId?: string;
  /** Makes a new object each time. */
  readonly fields: (polaris: Polaris, reporter: Reporter) => RosMessage;
  /** What takes the place of `fields` in a run that has sensors. */
  readonly measured?: (sensors: Measurements, origin: Origin) => RosMessage;
  /** With sensors it goes out with each fix, or each that has a position, stamped when that was measured. */
  readonly goesWith?: 'fix' | 'position';
}

const ODOMETRY_FRAME = 'odom';
const BODY_FRAME = 'base_footprint';
const DBW_ENABLED = `${NAMESPACE}/dbw_enabled`;

/** An estimate: ds_dbw does not give a Ranger's. */
const COUNTS_PER_TURN = 100;
/** 43.5 L of petrol at 32 MJ/L. A run starts with a full tank, and never runs dry. */
const FULL_TANK_J = 43.5 * 32e6;
const NO_ORIENTATION = [-1, 0, 0, 0, 0, 0, 0, 0, 0];

function vehicle(path: string, type: string, periodMs: number, fields: Report['fields']): Report {
  return {
    topic: `${NAMESPACE}/${path}`,
    type: type.includes('/') ? type : `ds_dbw_msgs/msg/${type}`,
    periodMs,
    fields,
  };
}

const ODOMETRY = { type: 'nav_msgs/msg/Odometry', periodMs: 0, frameId: ODOMETRY_FRAME, fields: odometry };

/** Without sensors it is the truth, so a controller can always steer by it. */
export const MEASURED_ODOMETRY: Report = {
  topic: '/furrow/odom_measured',
  ...ODOMETRY,
  measured: (sensors) => ({ child_frame_id: BODY_FRAME, ...measuredOdometry(sensors) }),
  goesWith: 'position',
};

/** A subscriber gets it at once. It never changes, and is repeated only for those behind a relay. */
export const ROUTE: Report = {
  topic: '/furrow/route',
  type: 'nav_msgs/msg/Path',
  periodMs: 5000,
  frameId: ODOMETRY_FRAME,
  fields: (_, { origin: { route = [] }, timeS }) => {
    const header = { stamp: stampOf(timeS), frame_id: ODOMETRY_FRAME };
    return { poses: posesOf(route).map((pose) => ({ header, pose })) };
  },
};

/** The clock comes first, so that a tool that follows it has the time before the rest of the step's reports. */
export const REPORTS: readonly Report[] = [
  {
    topic: '/clock',
    type: 'rosgraph_msgs/msg/Clock',
    periodMs: 0,
    fields: (_, { timeS }) => ({ clock: stampOf(timeS) }),
  },
  { topic: '/furrow/odom', ...ODOMETRY },
  MEASURED_ODOMETRY,
  vehicle('steering/report', 'SteeringReport', 10, dbw.steeringReport),
  vehicle('brake/report', 'BrakeReport', 20, dbw.brakeReport),
  vehicle('throttle/report', 'ThrottleReport', 20, dbw.throttleReport),
  vehicle('gear/report', 'GearReport', 100, dbw.gearReport),
  vehicle('system/report', 'SystemReport', 100, dbw.systemReport),
  vehicle('ulc/report', 'UlcReport', 20, dbw.ulcReport),
  vehicle('vehicle_velocity', 'VehicleVelocity', 20, dbw.velocityReport),
  vehicle('wheel_speeds', 'WheelSpeeds', 10, dbw.wheelSpeedsReport),
  vehicle('wheel_positions', 'WheelPositions', 20, wheelPositions),
  vehicle('dbw_enabled', 'std_msgs/msg/Bool', 50, ({ state }) => ({ data: state.dbw.enabled })),
  vehicle('throttle/info', 'ThrottleInfo', 10, dbw.throttleInfoReport),
  vehicle('brake/info', 'BrakeInfo', 10, brakeInfo),
  vehicle('drive_mode/report', 'DriveModeReport', 100, driveModeReport),
  vehicle('propulsion/info', 'PropulsionInfo', 20, propulsionInfo),
  vehicle('fuel_level', 'FuelLevel', 500, fuelLevel),
  {
    ...vehicle('imu/data_raw', 'sensor_msgs/msg/Imu', 10, imu),
    frameId: BODY_FRAME,
    measured: (sensors) => ({ ...measuredImu(sensors), orientation_covariance: NO_ORIENTATION }),
  },
  {
    ...vehicle('gps/fix', 'sensor_msgs/msg/NavSatFix', 1000, fix),
    measured: (sensors, origin) => measuredFix(sensors.fix, origin),
    goesWith: 'fix',
  },
  ROUTE,
];

/** For viewers of an exported run. A live controller's graph may have its own idea of where the vehicle is. */
export const TRANSFORMS: Report = { topic: '/tf', type: 'tf2_msgs/msg/TFMessage', periodMs: 20, fields: transforms };

/** Lichtblick takes a graph for ROS 1 unless some topic has this type. */
export const ROSOUT = { topic: '/rosout', type: 'rcl_interfaces/msg/Log' } as const;
const LOG_LEVELS = { info: 20, warn: 30 } as const;

export function logMessage(text: string, timeS: number, level: keyof typeof LOG_LEVELS = 'warn'): RosMessage {
  return wholeMessage(
    ROSOUT.type,
    { stamp: stampOf(timeS), level: LOG_LEVELS[level], name: 'furrow', msg: text },
    timeS,
  );
}

export function stampOf(timeS: number): { sec: number; nanosec: number } {
  const timeNs = Math.round(timeS * 1e9);
  return { sec: Math.floor(timeNs / 1e9), nanosec: timeNs % 1e9 };
}

/** Every field of a known type: those given, a header if it has one, and zeros for the rest. */
export function wholeMessage(type: string, fields: RosMessage, timeS: number, frameId = ''): RosMessage {
  const zero = zeroMessage(type);
  return 'header' in zero
    ? { ...zero, ...fields, header: { stamp: stampOf(timeS), frame_id: frameId } }
    : { ...zero, ...fields };
}

/** Follows one Ranger through a run, and makes its reports. Stamps are solver time. */
export class Reporter {
  readonly origin: Whereabouts;
  readonly state = { step: 0, wasEnabled: false, enabledChanged: false, wheelTurns: [0, 0, 0, 0] };
  readonly #polaris: Polaris;
  readonly #stepHz: number;
  readonly #sensors: Measurements | null;

  constructor(polaris: Polaris, stepHz: number, origin: Whereabouts, sensors: Measurements | null = null) {
    this.#sensors = sensors;
    this.origin = origin;
    this.#polaris = polaris;
    this.#stepHz = stepHz;
  }

  get timeS(): number {
    return this.state.step / this.#stepHz;
  }

  /** Call it after every step. */
  advance(): void {
    const {
      wheels,
      dbw: { enabled },
    } = this.#polaris.state;
    this.state.step++;
    this.state.enabledChanged = enabled !== this.state.wasEnabled;
    this.state.wasEnabled = enabled;
    for (let i = 0; i < wheels.length; i++)
      this.state.wheelTurns[i] += wheels[i].spinRadPerS / (2 * Math.PI * this.#stepHz);
  }

  /** A report goes out with the step in which its period ends, so 100 Hz is five steps out of every six. */
  isDue({ topic, periodMs, goesWith }: Report): boolean {
    const sensors = this.#sensors;
    if (sensors && goesWith) return sensors.fixIsNew && (goesWith === 'fix' || sensors.fix.kind !== FixKind.none);
    const periodsBy = (step: number): number => Math.floor((1000 * step) / (this.#stepHz * periodMs));
    return (
      periodMs === 0 ||
      periodsBy(this.state.step) > periodsBy(this.state.step - 1) ||
      (this.state.enabledChanged && topic === DBW_ENABLED)
    );
  }

  message(report: Report): RosMessage {
    return wholeMessage(report.type, this.#fields(report), this.#stampS(report), report.frameId);
  }

  /** The same without its zeros, which CDR need not be given. It is far quicker to make. */
  sparseMessage(report: Report): RosMessage {
    const message: Record<string, unknown> = this.#fields(report);
    message.header = { stamp: stampOf(this.#stampS(report)), frame_id: report.frameId };
    return message;
  }

  #fields({ topic, fields, measured }: Report): RosMessage {
    const sensors = this.#sensors;
    if (sensors && measured) return measured(sensors, this.origin);
    const exact = fields(this.#polaris, this);
    return sensors?.rounds ? rounded(topic, exact) : exact;
  }

  /** A fix that failed has no time of its own, while the pose that stands still keeps that of the last good one. */
  #stampS({ goesWith }: Report): number {
    const fix = goesWith && this.#sensors?.fix;
    return fix && (goesWith === 'position' || fix.kind !== FixKind.none) ? fix.timeS : this.timeS;
  }
}

/** base_footprint's true pose in the world, and its true twist in its own frame. */
function odometry(polaris: Polaris): RosMessage {
  const { x, y, z, w } = polaris.state.orientation;
  const { comBodyM: arm } = polaris.parameters().chassis;
  const [velocity, angular] = [polaris.velocityBody(), polaris.angularVelocityBody()];
  const linear = {
    x: velocity.x - (angular.y * arm.z - angular.z * arm.y),
    y: velocity.y - (angular.z * arm.x - angular.x * arm.z),
    z: velocity.z - (angular.x * arm.y - angular.y * arm.x),
  };
  return {
    child_frame_id: BODY_FRAME,
    pose: {
      ...zeroMessage('geometry_msgs/PoseWithCovariance'),
      pose: { position: polaris.baseFootprint(), orientation: { x, y, z, w } },
    },
    twist: { ...zeroMessage('geometry_msgs/TwistWithCovariance'), twist: { linear, angular } },
  };
}

function transforms(polaris: Polaris, { timeS }: Reporter): RosMessage {
  const transform = { translation: polaris.baseFootprint(), rotation: { ...polaris.state.orientation } };
  const fields = { child_frame_id: BODY_FRAME, transform };
  return { transforms: [wholeMessage('geometry_msgs/TransformStamped', fields, timeS, ODOMETRY_FRAME)] };
}

function fuelLevel({ state }: Polaris): RosMessage {
  const fuel_level = Math.max(0, 100 * (1 - state.energy.fuelJ / FULL_TANK_J));
  return { fuel_level, fuel_range: NaN, odometer: state.distanceM / 1000 };
}

function imu(polaris: Polaris): RosMessage {
  return { ...dbw.imuReport(polaris), orientation_covariance: NO_ORIENTATION };
}

/** The counters are 16 bits wide, and wrap. */
function wheelPositions(_polaris: Polaris, { state }: Reporter): RosMessage {
  const [front_left, front_right, rear_left, rear_right] = state.wheelTurns.map(
    (turns) => (Math.round(turns * COUNTS_PER_TURN) << 16) >> 16,
  );
  return { front_left, front_right, rear_left, rear_right };
}

/** A Ranger has no vacuum booster, anti-lock brakes, stability control or traction control. */
function brakeInfo(polaris: Polaris): RosMessage {
  const { inputPercent, cmdPercent, outputPercent } = polaris.state.dbw.brake;
  const nmPerPercent = polaris.parameters().brakes.maxTorqueNm / 100;
  return {
    brake_torque_pedal: inputPercent * nmPerPercent,
    brake_torque_request: Math.max(inputPercent, cmdPercent) * nmPerPercent,
    brake_torque_actual: outputPercent * nmPerPercent,
    brake_vacuum: NaN,
  };
}

/** The switch obeys at once, so no command is ever outstanding. */
function driveModeReport({ state }: Polaris): RosMessage {
  const { awd, rearDiff } = driveModeParts(state.driveMode);
  return { awd_mode: awd, rear_diff: rearDiff, ready: true, support_awd_mode_cmd: true, support_rear_diff_cmd: true };
}

function propulsionInfo({ state }: Polaris): RosMessage {
  return {
    propulsion_torque_request: NaN,
    propulsion_torque_actual: NaN,
    engine_torque_request: NaN,
    engine_torque_actual: state.engine.torqueNm,
    transmission_ratio: state.cvt.ratio,
  };
}

/** Without noise, on the plane that touches the ellipsoid at the origin. */
function fix(polaris: Polaris, { origin }: Reporter): RosMessage {
  const { x, y, z } = polaris.baseFootprint();
  const { latitudeDeg, longitudeDeg } = toDegrees(origin, x, y);
  return {
    status: { status: 0, service: 1 },
    latitude: latitudeDeg,
    longitude: longitudeDeg,
    altitude: z,
  };
}
