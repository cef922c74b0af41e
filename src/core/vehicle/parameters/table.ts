/** One number of the Ranger's model. Validation, the editor's hovers and resources/polaris.json all follow from these. */
export interface Parameter {
  /** The dotted path in polaris.json, which is also the override key. Array items are `path[i]`. */
  readonly key: string;
  /** Empty for a pure number. */
  readonly unit: string;
  readonly min: number;
  readonly max: number;
  readonly default: number;
  /** Starts with Published, Recalled (from memory, unchecked), Estimate or Choice (of the simulator). */
  readonly source: string;
  readonly description: string;
  /** Set on counts. */
  readonly whole?: true;
}

type Row = readonly [
  unit: string,
  min: number,
  value: number | readonly number[],
  max: number,
  description: string,
  source: string,
  /** For a parameter that model 2 brought: the value that does as model 1 did, where the default does not. */
  inModel1?: number,
];

const TYPICAL = 'Estimate: typical of this kind of vehicle';
const UNPUBLISHED = "Estimate: the firmware's value is not published";
const GYRATION = "Estimate: Project Chrono's Polaris MRZR, scaled by size";
const RIDE = 'Estimate: a ride frequency of 1.4 to 1.5 Hz';
const DAMPING = 'Estimate: 0.35 of critical';
const ROLL =
  "Choice: the two axles' sum is matched to the roll of Project Chrono's Polaris MRZR. Their shares are unknown, and are set so that a hard turn with six aboard ends in a rollover, not a slide";
const WIDTHS = 'Estimate: in proportion to the width';
const CALIBRATED = 'Choice: calibrated on this model, with two aboard';
const IDEAL = 'Choice: an ideal actuator, until a log of your own vehicle says otherwise';
const TUNED = 'Choice: tuned on this model';

// prettier-ignore
const ROWS = {
  // Unit, least, default, greatest, description, source, and what model 1 takes.
  'chassis.dry_mass_kg': ['kg', 500, 890, 2500, 'Mass without fluids, by-wire kit, cargo or people.', 'Recalled: open-cab Ranger Crew XP 1000'],
  'chassis.fluids_mass_kg': ['kg', 0, 40, 200, 'Fuel, oil and coolant.', 'Estimate: a full 43.5 L tank'],
  'chassis.kit_mass_kg': ['kg', 0, 60, 500, 'By-wire actuators and computers.', 'Estimate'],
  'chassis.wheelbase_m': ['m', 1.8, 2.97, 3.5, 'Distance between the axles.', 'Recalled: 117 in'],
  'chassis.length_m': ['m', 2.5, 3.86, 5, 'Length of the body, which is centred between the axles.', 'Recalled: 152 in'],
  'chassis.width_m': ['m', 1.2, 1.59, 2.2, 'Width of the body.', 'Recalled: 62.5 in'],
  'chassis.ground_clearance_m': ['m', 0.15, 0.356, 1.5, 'Height of the floor with nobody aboard. Taller crop is crushed.', 'Published: 14 in, 2023 Crew Texas Edition, in a press review'],
  'chassis.com_behind_front_axle_share': ['', 0.35, 0.58, 0.7, 'Place of the empty centre of mass, as a share of the wheelbase.', 'Estimate: rear engine, 56% on the rear axle with two aboard'],
  'chassis.com_height_m': ['m', 0.4, 0.64, 1.1, 'Height of the empty centre of mass.', 'Estimate: 0.68 m with two aboard'],
  'chassis.roll_gyration_m': ['m', 0.4, 0.52, 0.9, 'Radius of gyration of the empty vehicle in roll.', GYRATION],
  'chassis.pitch_gyration_m': ['m', 0.7, 1.05, 1.5, 'Radius of gyration of the empty vehicle in pitch.', GYRATION],
  'chassis.yaw_gyration_m': ['m', 0.8, 1.16, 1.7, 'Radius of gyration of the empty vehicle in yaw.', GYRATION],
  'chassis.angular_damping_per_s': ['1/s', 0, 0.08, 2, 'Share of the angular velocity lost each second.', 'Choice: a slight numerical damping'],
  'chassis.drag_area_m2': ['m2', 0, 2.2, 6, 'Drag coefficient times frontal area.', 'Estimate: 2.7 m2 at a coefficient of 0.8'],
  'chassis.air_density_kg_m3': ['kg/m3', 0.6, 1.225, 1.5, 'Density of the air.', 'Published: the standard atmosphere at sea level'],

  'occupants.count': ['count', 0, 2, 6, "People aboard, where the scenario gives no vehicle.occupants.", 'Choice: a safety driver and an engineer'],
  'occupants.mass_kg': ['kg', 20, 80, 150, 'Mass of one person.', 'Estimate'],
  'occupants.row_ahead_of_rear_axle_m': ['m', 0, [1.75, 0.85], 2, 'Place of the front and the rear bench.', 'Estimate'],
  'occupants.seat_offset_m': ['m', 0, 0.42, 0.6, 'Distance of the outer seats from the centre line.', 'Estimate'],
  'occupants.com_height_m': ['m', 0.6, 1.05, 1.4, "Height of a seated person's centre of mass.", 'Estimate'],
  'cargo.mass_kg': ['kg', 0, 0, 454, 'Load in the box, over the rear axle.', 'Choice: empty. The published limit is 1,000 lb'],
  'cargo.com_height_m': ['m', 0.6, 1, 1.6, "Height of the load's centre of mass.", 'Estimate'],
  'drawbar.pull_n': ['N', 0, 0, 12000, "An implement's draught: a steady pull against the travel.", 'Choice: no implement'],
  'drawbar.height_m': ['m', 0, 0.4, 1, 'Height of the hitch.', 'Estimate: just above the floor'],

  'suspension.travel_m': ['m', 0.1, 0.279, 0.4, 'Travel from full droop to the bump stop.', 'Published: 11 in, 2018 three-seat XP 1000, in a press review'],
  'suspension.front_rate_n_m': ['N/m', 10000, 16000, 60000, 'Spring rate at a front wheel.', RIDE],
  'suspension.rear_rate_n_m': ['N/m', 10000, 22000, 60000, 'Spring rate at a rear wheel.', RIDE],
  'suspension.front_damping_ns_m': ['N s/m', 500, 1250, 6000, 'Damping at a front wheel.', DAMPING],
  'suspension.rear_damping_ns_m': ['N s/m', 500, 1700, 6000, 'Damping at a rear wheel.', DAMPING],
  'suspension.bump_stop_rate_n_m': ['N/m', 50000, 110000, 300000, 'Extra spring rate beyond the travel.', "Estimate: the tyre's own stiffness"],
  'suspension.front_roll_nm_deg': ['N m/deg', 0, 120, 2000, 'Roll stiffness of the front axle, beyond that of its springs.', ROLL, 0],
  'suspension.rear_roll_nm_deg': ['N m/deg', 0, 600, 2000, 'Roll stiffness of the rear axle, beyond that of its springs.', ROLL, 0],
  'suspension.roll_damping_s': ['s', 0, 0.15, 0.3, 'Roll damping beyond that of the dampers, over that roll stiffness.', "Estimate: stands for dampers that are firmer at low speed, as on Project Chrono's Polaris MRZR"],

  'tyres.radius_m': ['m', 0.25, 0.33, 0.45, 'Rolling radius.', 'Estimate: a 27 in tyre, less 4%'],
  'tyres.front_width_m': ['m', 0.15, 0.229, 0.45, 'Width of a front tyre.', 'Recalled: 27x9-12'],
  'tyres.rear_width_m': ['m', 0.15, 0.279, 0.45, 'Width of a rear tyre.', 'Recalled: 27x11-12'],
  'tyres.front_track_m': ['m', 1.1, 1.34, 1.8, 'Distance between the front tyres.', 'Estimate: body width less one tyre'],
  'tyres.rear_track_m': ['m', 1.1, 1.31, 1.8, 'Distance between the rear tyres.', 'Estimate: body width less one tyre'],
  'tyres.spin_inertia_kg_m2': ['kg m2', 0.5, 1.3, 5, 'Inertia of one wheel about its axle.', "Estimate: Project Chrono's Polaris MRZR has 1.34"],
  'tyres.deflection_ratio': ['', 0.05, 0.15, 0.35, 'Deflection under load over section height.', 'Estimate: 28 mm of 190 mm'],
  'tyres.firm_slip_stiffness': ['', 4, 15, 40, 'm in grip = friction (1 - exp(-m slip)), on firm ground.', 'Estimate: 35 kN per unit slip at the static load'],
  'tyres.front_stiffness_share': ['', 0.3, 0.9, 3, "A front tyre's m, as a share of tyres.firm_slip_stiffness.", WIDTHS, 1],
  'tyres.rear_stiffness_share': ['', 0.3, 1.1, 3, "A rear tyre's m, as a share of tyres.firm_slip_stiffness.", WIDTHS, 1],
  'tyres.nominal_load_n': ['N', 1000, 2800, 8000, 'The load at which a tyre has that m.', 'Choice: a quarter of the weight with two aboard'],
  'tyres.load_sensitivity': ['', 0, 0.45, 0.6, 'The share of m that each further nominal load takes away, on firm ground.', 'Estimate: typical of pneumatic tyres', 0],
  'tyres.relaxation_length_m': ['m', 0, 0.4, 1.5, 'Travel in which a side force builds 63% of the way.', 'Estimate: a little over the radius, for a soft tyre', 0],
  'tyres.extra_rolling': ['', -0.05, 0, 0.2, "Rolling resistance beyond the ground's own, as a share of the load.", 'Choice: none, until a log of your own vehicle says otherwise'],
  'tyres.max_sinkage_m': ['m', 0, 0.2, 0.25, 'The deepest that a tyre sinks.', 'Choice: keeps the floor clear of the ground'],

  'steering.ratio': ['', 10, 17, 25, 'Steering-wheel angle over road-wheel angle.', "Estimate: the default in Dataspeed's older Polaris driver"],
  'steering.lock_deg': ['deg', 15, 32, 40, 'Greatest road-wheel angle of the equivalent bicycle.', 'Estimate: a curvature of 0.21 1/m, near the by-wire limit'],
  'steering.ackermann_share': ['', 0, 1, 1, '0 keeps the front wheels parallel; 1 turns them about one centre.', 'Choice: ideal geometry'],
  'steering.max_rate_deg_s': ['deg/s', 50, 700, 2000, 'The fastest that the actuator or the driver turns the steering wheel.', 'Estimate'],
  'steering.lag_s': ['s', 0, 0.05, 1, 'Time constant of the angle servo.', 'Estimate'],
  'steering.lock_torque_nm': ['N m', 1, 8, 60, 'The torque command that holds full lock.', "Estimate: full scale in Dataspeed's joystick demo"],
  'steering.centring_distance_m': ['m', 0.5, 4, 1000, 'Travel in which a released wheel returns 63% of the way to centre.', 'Estimate'],
  'steering.reverse_centring_share': ['', -1, -1, 1, 'How much of that acts in reverse. Below 0, a released wheel runs away to the lock.', "Estimate: the tyres' trail acts the other way", 1],
  'steering.dead_time_s': ['s', 0, 0, 0.5, 'Time before the servo starts on a new command.', IDEAL],
  'steering.offset_deg': ['deg', -60, 0, 60, 'The steering-wheel angle at which the road wheels point straight ahead.', IDEAL],
  'steering.backlash_deg': ['deg', 0, 0, 60, 'Free play: how far the steering wheel turns back before the road wheels follow.', IDEAL],

  'brakes.max_torque_nm': ['N m', 200, 3300, 10000, 'Torque of all four brakes at 100%.', 'Estimate: 0.89 g at 1,150 kg'],
  'brakes.front_share': ['', 0.2, 0.6, 0.9, "The front axle's share of the torque.", TYPICAL],
  'brakes.max_pressure_bar': ['bar', 20, 80, 200, 'Line pressure at 100%.', TYPICAL],
  'brakes.lag_s': ['s', 0, 0.08, 2, 'Time constant of the line pressure.', 'Estimate'],
  'brakes.dead_time_s': ['s', 0, 0, 0.5, 'Time before the brake starts on a new by-wire request.', IDEAL],
  'brakes.dead_band_percent': ['%', 0, 0, 30, 'Pedal travel that does not brake.', IDEAL],

  'throttle.dead_time_s': ['s', 0, 0, 0.5, 'Time before the throttle follows a new by-wire request.', IDEAL],
  'throttle.dead_band_percent': ['%', 0, 0, 30, 'Pedal travel that leaves the throttle closed.', IDEAL],

  'engine.curve_rpm': ['rpm', 500, [1250, 2000, 3000, 4000, 5000, 6000, 6500, 7000, 7250, 7500], 12000, 'Speeds of the full-throttle curve, rising.', 'Estimate'],
  'engine.curve_torque_nm': ['N m', 10, [45, 58, 68, 76, 81, 83, 83, 82, 80.5, 72], 200, 'Torques of the full-throttle curve.', 'Estimate: drawn through the published 83 N m and 61 kW'],
  'engine.idle_rpm': ['rpm', 800, 1250, 1500, 'Idle speed.', 'Recalled'],
  'engine.limit_rpm': ['rpm', 4000, 7500, 10000, 'Speed at which the limiter cuts fuel.', 'Estimate'],
  'engine.inertia_kg_m2': ['kg m2', 0.04, 0.06, 0.3, 'Inertia of the engine and the drive clutch.', 'Estimate'],
  'engine.friction_nm': ['N m', 5, 17.5, 30, 'Friction and pumping torque.', 'Estimate: 2.2 bar mean pressure on 999 cc'],
  'engine.indicated_efficiency': ['', 0.15, 0.3, 0.5, "Share of the fuel's energy that reaches the pistons.", TYPICAL],
  'engine.speed_limit_mps': ['m/s', 1, 26.8, 40, 'Road speed at which the limiter cuts fuel.', 'Recalled: 60 mph'],
  'engine.reverse_limit_mps': ['m/s', 1, 4.5, 40, 'The same, in Reverse.', 'Estimate: 10 mph', 40],

  'cvt.engage_rpm': ['rpm', 1550, 1800, 2200, 'Engine speed at which the clutch first touches the belt.', 'Estimate: above idle, so there is no creep'],
  'cvt.firm_rpm': ['rpm', 2300, 2400, 3500, 'Engine speed at which the belt carries cvt.firm_torque_nm.', TYPICAL],
  'cvt.firm_torque_nm': ['N m', 40, 100, 250, 'Torque that the belt carries at cvt.firm_rpm.', 'Estimate: 1.2 times peak engine torque'],
  'cvt.low_ratio': ['', 2, 3, 4, 'Ratio when starting off.', TYPICAL],
  'cvt.high_ratio': ['', 0.6, 0.85, 1.5, 'Ratio when fully shifted.', TYPICAL],
  'cvt.light_shift_rpm': ['rpm', 2300, 3000, 4500, 'Engine speed that the shift holds at light throttle.', TYPICAL],
  'cvt.full_shift_rpm': ['rpm', 4500, 7000, 9000, 'Engine speed that the shift holds at full throttle.', 'Estimate: near peak power'],
  'cvt.lag_s': ['s', 0.02, 0.04, 1, 'Time constant of the ratio.', 'Estimate: lets the engine run a few hundred rpm past its shift speed'],
  'cvt.backshift_lag_s': ['s', 0.6, 0.7, 5, 'Time constant with which the shift speed follows the throttle.', 'Estimate'],
  'cvt.efficiency': ['', 0.6, 0.85, 1, 'Share of the torque that the belt passes on.', TYPICAL],
  'cvt.engine_braking_nm': ['N m', 0, 0, 50, 'Torque with which the wheels can turn an idling engine. 0 freewheels; about 20 stands for an engine braking system.', 'Choice: the worse case, since not every Ranger has such a system'],

  'driveline.high_ratio': ['', 6, 10.4, 20, 'Gearbox times final drive, in High.', 'Estimate: 28.3 m/s at 7,250 rpm'],
  'driveline.low_ratio': ['', 12, 25, 40, 'Gearbox times final drive, in Low.', 'Estimate: 11.8 m/s at 7,250 rpm'],
  'driveline.reverse_ratio': ['', 12, 22.5, 40, 'Gearbox times final drive, in Reverse.', 'Estimate: near Low'],
  'driveline.efficiency': ['', 0.8, 0.94, 1, 'Share of the torque that the gears pass on.', TYPICAL],
  'driveline.front_engage_ratio': ['', 1.1, 1.2, 1.25, 'Rear wheel speed over front at which AWD drives the front.', 'Estimate: Polaris gives no figure'],
  'driveline.awd_arm_below_rpm': ['rpm', 1600, 3100, 10000, 'AWD arms only below this engine speed, and then stays armed.', 'Published: Polaris service manual 9850045, Ranger 1000'],
  'driveline.shift_time_s': ['s', 0, 1, 5, 'Time that a change of gear takes.', 'Estimate: a lever actuator'],
  'driveline.shift_below_mps': ['m/s', 0.05, 0.5, 2, 'Above this speed only Neutral can be chosen.', 'Estimate'],

  'dbw.command_timeout_s': ['s', 0.01, 0.1, 10, 'Command age at which a subsystem lets go.', "Published: Dataspeed's ds_dbw 2.3.11"],
  'dbw.system_sync_mode': ['count', 0, 0, 2, 'In modes 0 and 1 the next command ends a timeout. In 2, a timeout disengages the system until it is enabled again.', 'Choice: which mode a Ranger ships with is unknown'],
  'dbw.timeout_brake_percent': ['%', 0, 0, 100, 'Brake applied while control is lost to a timeout. 0 only releases the actuator.', "Choice: ds_dbw's source implies a release"],
  'dbw.override_share': ['', 0.01, 0.1, 1, "Share of a control's travel beyond which the driver overrides.", UNPUBLISHED],
  'dbw.steering_rate_deg_s': ['deg/s', 10, 300, 2000, 'Steering rate limit when a command gives none.', UNPUBLISHED],
  'dbw.steering_accel_deg_s2': ['deg/s2', 100, 2000, 50000, 'Steering acceleration limit when a command gives none.', UNPUBLISHED],
  'dbw.throttle_rate_percent_s': ['%/s', 10, 200, 5000, 'Throttle rate limit when a command gives none.', UNPUBLISHED],
  'dbw.brake_rate_percent_s': ['%/s', 10, 200, 5000, 'Brake rate limit when a command gives none.', UNPUBLISHED],

  'ulc.accel_mps2': ['m/s2', 0.3, 1, 3, 'Acceleration limit when a command gives none.', UNPUBLISHED],
  'ulc.decel_mps2': ['m/s2', 0.3, 1.5, 6, 'Deceleration limit when a command gives none.', UNPUBLISHED],
  'ulc.jerk_mps3': ['m/s3', 1, 5, 25, 'Jerk limit when a command gives none.', UNPUBLISHED],
  'ulc.proportional_per_s': ['1/s', 0, 2, 10, 'Acceleration asked for each m/s of speed error.', TUNED],
  'ulc.integral_per_s2': ['1/s2', 0, 1, 10, 'Acceleration asked for each metre of summed speed error.', TUNED],
  'ulc.mass_kg': ['kg', 0, 1150, 5000, 'Mass that the speed controller expects. 0 tells it the truth.', CALIBRATED, 0],
  'ulc.brake_torque_nm': ['N m', 0, 3300, 10000, 'Torque that it expects of the brakes at 100%. 0 tells it the truth.', CALIBRATED, 0],
  'ulc.rolling_coefficient': ['', 0, 0.03, 0.3, 'Rolling resistance that the speed controller expects.', 'Estimate: hard ground'],
  'ulc.hold_brake_percent': ['%', 5, 40, 100, 'Brake held at rest and during a shift, beyond what the slope needs.', UNPUBLISHED],
} as const satisfies Record<string, Row>;

/** A key of the table, with an array standing for all its items. */
export type ParameterPath = keyof typeof ROWS;

export const PARAMETERS: readonly Parameter[] = Object.entries<Row>(ROWS).flatMap(
  ([path, [unit, min, value, max, description, source]]) => {
    const shared = { unit, min, max, description, source, ...(unit === 'count' && { whole: true as const }) };
    return typeof value === 'number'
      ? [{ key: path, default: value, ...shared }]
      : value.map((item, i) => ({ key: `${path}[${i}]`, default: item, ...shared }));
  },
);

export type ParameterValues = Readonly<Record<string, number>>;

export const DEFAULT_PARAMETER_VALUES: ParameterValues = Object.freeze(
  Object.fromEntries(PARAMETERS.map((parameter) => [parameter.key, parameter.default])),
);

const MODEL_1_VALUES: ParameterValues = {
  ...DEFAULT_PARAMETER_VALUES,
  ...Object.fromEntries(
    Object.entries<Row>(ROWS).flatMap(([key, row]) => (row[6] === undefined ? [] : [[key, row[6]]])),
  ),
};

/** What a run by this version of the model takes for a parameter that it did not store. */
export function absentValuesOf(modelVersion: number): ParameterValues {
  return modelVersion === 1 ? MODEL_1_VALUES : DEFAULT_PARAMETER_VALUES;
}

/** The table as the text of a polaris.json. A test keeps resources/polaris.json equal to it with no `changes`. */
export function defaultPolarisFile(changes: Readonly<Record<string, { value: number; source: string }>> = {}): string {
  type Section = Record<string, unknown>;
  const root: Section = {};
  for (const [path, [unit, , value, , description, source]] of Object.entries<Row>(ROWS)) {
    const names = path.split('.');
    const section = names.slice(0, -1).reduce((parent, name) => (parent[name] ??= {}) as Section, root);
    const keys = typeof value === 'number' ? [path] : value.map((_, i) => `${path}[${i}]`);
    const values = keys.map((key) => changes[key]?.value ?? DEFAULT_PARAMETER_VALUES[key]);
    const sources = [...new Set(keys.map((key) => changes[key]?.source ?? source))].join('; ');
    const given = typeof value === 'number' ? values[0] : values;
    section[names[names.length - 1]] = { value: given, unit, source: sources, description };
  }
  const onOneLine = (array: string): string => array.replace(/\s+/g, '').replaceAll(',', ', ');
  return `${JSON.stringify(root, null, 2).replace(/\[[\d\s.,]+\]/g, onOneLine)}\n`;
}
