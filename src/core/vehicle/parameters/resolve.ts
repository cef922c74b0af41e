import { InputError } from '../../errors.ts';
import { correctionsOf, MODEL_VERSION } from '../../kernel/model.ts';
import { DEGREE, GRAVITY_MPS2, RPM, square } from '../../math/scalar.ts';
import { vec3, type Vec3 } from '../../math/vec3.ts';
import { BUILT_IN_GROUND } from '../../world/soil.ts';
import type { World } from '../../world/world.ts';
import { checkOverrides, readPolarisFile } from './read.ts';
import { absentValuesOf, type ParameterPath, type ParameterValues } from './table.ts';
import type { ChassisParameters, PedalParameters, PolarisParameters, WheelParameters } from './types.ts';

/** A wheel's centre hangs this far below its suspension mount at full droop. The ray reaches 0.75 m. */
export const FULL_DROOP_M = 0.7;

const CURVE_POINTS = 10;

type Read = (path: ParameterPath, item?: number) => number;

/** Reads a polaris.json and resolves it. A negative count of occupants keeps the file's. Throws an InputError. */
export function loadPolarisParameters(
  jsonText: string,
  world?: World | null,
  overrides: ParameterValues = {},
  occupants = -1,
): PolarisParameters {
  return resolvePolarisParameters(readPolarisFile(jsonText).values, world, overrides, occupants);
}

/** Applies overrides and occupants to a file's values, and derives what the step needs, in SI units. */
export function resolvePolarisParameters(
  fileValues: ParameterValues = {},
  world?: World | null,
  overrides: ParameterValues = {},
  occupants = -1,
  modelVersion = MODEL_VERSION,
): PolarisParameters {
  const seated: ParameterValues = occupants < 0 ? {} : { 'occupants.count': occupants };
  const problems = [...checkOverrides(overrides), ...checkOverrides(seated)];
  if (problems.length > 0) throw new InputError(problems);
  const values: ParameterValues = { ...absentValuesOf(modelVersion), ...fileValues, ...overrides, ...seated };
  const read: Read = (path, item) => values[item === undefined ? path : `${path}[${item}]`];

  const chassis = resolveChassis(read);
  const wheels = [0, 1, 2, 3].map((index) => resolveWheel(read, chassis, index));
  return frozenCopy({
    values,
    corrections: correctionsOf(modelVersion),
    ground: { ...(world ?? BUILT_IN_GROUND).ground },
    waterDrag: { ...(world ?? BUILT_IN_GROUND).waterDrag },
    chassis,
    wheels,
    longestStableStepS: longestStableStep(chassis, wheels),
    ...resolveRunningGear(read, chassis),
    ...resolvePowertrain(read),
    ...resolveControls(read, chassis),
    drawbar: {
      pullN: read('drawbar.pull_n'),
      aboveComM: read('drawbar.height_m') - chassis.comBodyM.z,
      leftOfComM: -chassis.comBodyM.y,
    },
  });
}

/** People and cargo, as point masses. Seats fill from the driver's: left, right, middle, and then the rear bench. */
function payloadOf(read: Read): { massKg: number; atM: Vec3 }[] {
  const people = Array.from({ length: read('occupants.count') }, (_, seat) => ({
    massKg: read('occupants.mass_kg'),
    atM: vec3(
      read('occupants.row_ahead_of_rear_axle_m', Math.floor(seat / 3)),
      [1, -1, 0][seat % 3] * read('occupants.seat_offset_m'),
      read('occupants.com_height_m'),
    ),
  }));
  return [...people, { massKg: read('cargo.mass_kg'), atM: vec3(0, 0, read('cargo.com_height_m')) }];
}

function resolveChassis(read: Read): ChassisParameters {
  const wheelbaseM = read('chassis.wheelbase_m');
  const emptyKg = read('chassis.dry_mass_kg') + read('chassis.fluids_mass_kg') + read('chassis.kit_mass_kg');
  const emptyAtM = vec3(
    wheelbaseM * (1 - read('chassis.com_behind_front_axle_share')),
    0,
    read('chassis.com_height_m'),
  );
  const parts = [{ massKg: emptyKg, atM: emptyAtM }, ...payloadOf(read)];
  const moment = (of: (atM: Vec3) => number): number =>
    parts.reduce((sum, part) => sum + part.massKg * of(part.atM), 0);

  const massKg = moment(() => 1);
  const [x, y, z] = (['x', 'y', 'z'] as const).map((axis) => moment((at) => at[axis]) / massKg);
  // The parallel-axis theorem. Products of inertia are left out.
  const inertiaKgM2 = vec3(
    emptyKg * square(read('chassis.roll_gyration_m')) + moment((at) => square(at.y - y) + square(at.z - z)),
    emptyKg * square(read('chassis.pitch_gyration_m')) + moment((at) => square(at.x - x) + square(at.z - z)),
    emptyKg * square(read('chassis.yaw_gyration_m')) + moment((at) => square(at.x - x) + square(at.y - y)),
  );
  const heaveRateNPerM = 2 * (read('suspension.front_rate_n_m') + read('suspension.rear_rate_n_m'));
  const payloadSagM = Math.min(((massKg - emptyKg) * GRAVITY_MPS2) / heaveRateNPerM, read('suspension.travel_m') / 2);
  return {
    massKg,
    comBodyM: vec3(x, y, z - payloadSagM),
    inertiaKgM2,
    wheelbaseM,
    lengthM: read('chassis.length_m'),
    widthM: read('chassis.width_m'),
    clearanceM: Math.max(0, read('chassis.ground_clearance_m') - payloadSagM),
    angularDampingPerS: read('chassis.angular_damping_per_s'),
    aeroKgPerM: 0.5 * read('chassis.air_density_kg_m3') * read('chassis.drag_area_m2'),
  };
}

/** Each mount is placed so that the body stands level under its load, as if the springs' preload had been set for it. */
function resolveWheel(read: Read, { massKg, comBodyM, wheelbaseM }: ChassisParameters, index: number): WheelParameters {
  const axle = index < 2 ? 'front' : 'rear';
  const forAxle = (frontShare: number): number => (axle === 'front' ? frontShare : 1 - frontShare);
  const yM = ((index % 2 === 0 ? 1 : -1) * read(`tyres.${axle}_track_m`)) / 2;
  const staticLoadN = massKg * GRAVITY_MPS2 * forAxle(comBodyM.x / wheelbaseM) * 0.5 * (1 + comBodyM.y / yM);

  const rateNPerM = read(`suspension.${axle}_rate_n_m`);
  const bumpRateNPerM = read('suspension.bump_stop_rate_n_m');
  const travelM = read('suspension.travel_m');
  const sagM = Math.min(staticLoadN / rateNPerM, (staticLoadN + bumpRateNPerM * travelM) / (rateNPerM + bumpRateNPerM));
  const [widthM, diameterM] = [read(`tyres.${axle}_width_m`), 2 * read('tyres.radius_m')];
  const barRateNPerM = read(`suspension.${axle}_roll_nm_deg`) / DEGREE / square(2 * yM);
  const slipStiffness = read('tyres.firm_slip_stiffness') * read(`tyres.${axle}_stiffness_share`);
  const mountBodyM = vec3(axle === 'front' ? wheelbaseM : 0, yM, read('tyres.radius_m') + FULL_DROOP_M - sagM);
  return {
    mountBodyM,
    mountFromComM: vec3(mountBodyM.x - comBodyM.x, mountBodyM.y - comBodyM.y, mountBodyM.z - comBodyM.z),
    staticLoadN,
    sagM,
    rateNPerM,
    bumpRateNPerM,
    barRateNPerM,
    barDampingNsPerM: barRateNPerM * read('suspension.roll_damping_s'),
    barShare: barRateNPerM / (barRateNPerM + rateNPerM),
    travelM,
    dampingNsPerM: read(`suspension.${axle}_damping_ns_m`),
    widthM,
    unloadedSlipStiffness: slipStiffness * (1 + read('tyres.load_sensitivity')),
    slipStiffnessPerN: (slipStiffness * read('tyres.load_sensitivity')) / read('tyres.nominal_load_n'),
    leastSlipStiffness: slipStiffness / 3,
    brixiusAreaM2: (widthM * diameterM * (1 + 5 * read('tyres.deflection_ratio'))) / (1 + (3 * widthM) / diameterM),
    brakeTorqueNm: (read('brakes.max_torque_nm') * forAxle(read('brakes.front_share'))) / 2,
  };
}

/**
 * Semi-implicit Euler on a damped spring is stable while (k dt^2 + 2 c dt) / m < 4. This is the step that reaches 2.5 in
 * the quickest of heave, roll and pitch, with every wheel on its bump stop.
 */
function longestStableStep({ massKg, inertiaKgM2 }: ChassisParameters, wheels: WheelParameters[]): number {
  const modes = [
    (): number => 1 / massKg,
    (mount: Vec3): number => square(mount.y) / inertiaKgM2.x,
    (mount: Vec3): number => square(mount.x) / inertiaKgM2.y,
  ];
  const steps = modes.map((perKg) => {
    const k = wheels.reduce(
      (sum, wheel) =>
        sum + (wheel.rateNPerM + wheel.bumpRateNPerM + 2 * wheel.barRateNPerM) * perKg(wheel.mountFromComM),
      0,
    );
    const c = wheels.reduce(
      (sum, wheel) => sum + (wheel.dampingNsPerM + 2 * wheel.barDampingNsPerM) * perKg(wheel.mountFromComM),
      0,
    );
    return (Math.sqrt(c * c + 2.5 * k) - c) / k;
  });
  return Math.min(...steps);
}

function resolveRunningGear(
  read: Read,
  { massKg }: ChassisParameters,
): Pick<PolarisParameters, 'tyres' | 'steering' | 'brakes' | 'throttle'> {
  return {
    tyres: {
      radiusM: read('tyres.radius_m'),
      spinInertiaKgM2: read('tyres.spin_inertia_kg_m2'),
      extraRolling: read('tyres.extra_rolling'),
      deflectionRatio: read('tyres.deflection_ratio'),
      relaxationLengthM: read('tyres.relaxation_length_m'),
      maxSinkageM: read('tyres.max_sinkage_m'),
    },
    steering: {
      wheelLockDeg: read('steering.lock_deg') * read('steering.ratio'),
      roadRadPerDeg: DEGREE / read('steering.ratio'),
      ackermannShare: read('steering.ackermann_share'),
      maxRateDegPerS: read('steering.max_rate_deg_s'),
      lagS: read('steering.lag_s'),
      lockTorqueNm: read('steering.lock_torque_nm'),
      centringDistanceM: read('steering.centring_distance_m'),
      reverseCentringShare: read('steering.reverse_centring_share'),
      deadTimeS: read('steering.dead_time_s'),
      offsetDeg: read('steering.offset_deg'),
      halfBacklashDeg: read('steering.backlash_deg') / 2,
    },
    brakes: {
      maxTorqueNm: read('brakes.max_torque_nm'),
      maxPressureBar: read('brakes.max_pressure_bar'),
      lagS: read('brakes.lag_s'),
      percentPerG: (100 * massKg * GRAVITY_MPS2 * read('tyres.radius_m')) / read('brakes.max_torque_nm'),
      pedal: resolvePedal(read, 'brakes'),
    },
    throttle: resolvePedal(read, 'throttle'),
  };
}

function resolvePedal(read: Read, pedal: 'brakes' | 'throttle'): PedalParameters {
  const deadBandPercent = read(`${pedal}.dead_band_percent`);
  return { deadTimeS: read(`${pedal}.dead_time_s`), deadBandPercent, sharePerPercent: 1 / (100 - deadBandPercent) };
}

function resolvePowertrain(read: Read): Pick<PolarisParameters, 'engine' | 'cvt' | 'driveline'> {
  const curve = (path: ParameterPath): Float64Array =>
    Float64Array.from({ length: CURVE_POINTS }, (_, i) => read(path, i));
  const curveRpm = curve('engine.curve_rpm');
  const falling = curveRpm.findIndex((rpm, i) => i > 0 && rpm <= curveRpm[i - 1]);
  if (falling >= 0) {
    const message = `The curve's speeds must rise. Use more than the ${curveRpm[falling - 1]} rpm before it.`;
    throw new InputError([{ key: `engine.curve_rpm[${falling}]`, message }]);
  }
  return {
    engine: {
      curveRadPerS: curveRpm.map((rpm) => rpm * RPM),
      curveTorqueNm: curve('engine.curve_torque_nm'),
      idleRadPerS: read('engine.idle_rpm') * RPM,
      limitRadPerS: read('engine.limit_rpm') * RPM,
      inertiaKgM2: read('engine.inertia_kg_m2'),
      frictionNm: read('engine.friction_nm'),
      indicatedEfficiency: read('engine.indicated_efficiency'),
      speedLimitMps: read('engine.speed_limit_mps'),
      reverseLimitMps: Math.min(read('engine.reverse_limit_mps'), read('engine.speed_limit_mps')),
    },
    cvt: {
      engageRadPerS: read('cvt.engage_rpm') * RPM,
      firmRadPerS: read('cvt.firm_rpm') * RPM,
      firmTorqueNm: read('cvt.firm_torque_nm'),
      lowRatio: read('cvt.low_ratio'),
      highRatio: read('cvt.high_ratio'),
      lightShiftRadPerS: read('cvt.light_shift_rpm') * RPM,
      fullShiftRadPerS: read('cvt.full_shift_rpm') * RPM,
      lagS: read('cvt.lag_s'),
      backshiftLagS: read('cvt.backshift_lag_s'),
      efficiency: read('cvt.efficiency'),
      engineBrakingNm: read('cvt.engine_braking_nm'),
    },
    driveline: {
      highRatio: read('driveline.high_ratio'),
      lowRatio: read('driveline.low_ratio'),
      reverseRatio: read('driveline.reverse_ratio'),
      efficiency: read('driveline.efficiency'),
      frontGearing: 1 / read('driveline.front_engage_ratio'),
      awdArmBelowRadPerS: read('driveline.awd_arm_below_rpm') * RPM,
      shiftTimeS: read('driveline.shift_time_s'),
      shiftBelowMps: read('driveline.shift_below_mps'),
    },
  };
}

function resolveControls(read: Read, chassis: ChassisParameters): Pick<PolarisParameters, 'dbw' | 'ulc'> {
  const massKg = read('ulc.mass_kg') || chassis.massKg;
  const brakeTorqueNm = read('ulc.brake_torque_nm') || read('brakes.max_torque_nm');
  return {
    dbw: {
      commandTimeoutS: read('dbw.command_timeout_s'),
      syncMode: read('dbw.system_sync_mode'),
      timeoutBrakePercent: read('dbw.timeout_brake_percent'),
      overrideShare: read('dbw.override_share'),
      steeringRateDegPerS: read('dbw.steering_rate_deg_s'),
      steeringAccelDegPerS2: read('dbw.steering_accel_deg_s2'),
      throttleRatePercentPerS: read('dbw.throttle_rate_percent_s'),
      brakeRatePercentPerS: read('dbw.brake_rate_percent_s'),
    },
    ulc: {
      accelMps2: read('ulc.accel_mps2'),
      decelMps2: read('ulc.decel_mps2'),
      jerkMps3: read('ulc.jerk_mps3'),
      proportionalPerS: read('ulc.proportional_per_s'),
      integralPerS2: read('ulc.integral_per_s2'),
      massKg,
      brakePercentPerG: (100 * massKg * GRAVITY_MPS2 * read('tyres.radius_m')) / brakeTorqueNm,
      rollingCoefficient: read('ulc.rolling_coefficient'),
      holdBrakePercent: read('ulc.hold_brake_percent'),
    },
  };
}

/** A deep copy that cannot be changed, but for its typed arrays, which cannot be frozen. */
export function frozenCopy<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return (value as T & Float64Array).slice() as T;
  if (Array.isArray(value)) return Object.freeze(value.map(frozenCopy)) as T;
  const copy = { ...value };
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = frozenCopy(copy[key]);
  return Object.freeze(copy);
}
