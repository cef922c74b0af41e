/**
 * The ROS 2 message types that Furrow speaks, with fields in wire order. Those of ds_dbw_msgs are as in Dataspeed's
 * dbw_ros 2.3.11, except that BrakeInfo and DriveModeReport follow its Jazzy pages on docs.ros.org.
 */

/** A field of a known type that is no constant. */
export interface MessageField {
  readonly name: string;
  readonly type: string;
  readonly isComplex: boolean;
  /** For an array: its fixed length, or 0. */
  readonly arrayLength?: number;
}

const HEADER = 'std_msgs/Header header';

/** Fields of one type, as in `fields('bool', 'ready enabled')`. */
function fields(type: string, names: string): string[] {
  return names.split(' ').map((name) => `${type} ${name}`);
}
const floats = (names: string): string[] => fields('float32', names);
const doubles = (names: string): string[] => fields('float64', names);
const bools = (names: string): string[] => fields('bool', names);
const bytes = (names: string): string[] => fields('uint8', names);
const dbw = (type: string, names: string): string[] => fields(`ds_dbw_msgs/${type}`, names);

/** Constants count up from 0, or from the last value given, as in a C enum. */
function constants(names: string, type = 'uint8'): string[] {
  let next = 0;
  return names.split(' ').map((entry) => {
    const [name, value = next] = entry.split('=');
    next = Number(value) + 1;
    return `${type} ${name}=${value}`;
  });
}
const enumeration = (names: string): string[] => [...constants(names), 'uint8 value'];
const numbered = (prefix: string): string =>
  Array.from({ length: 10 }, (_, i) => prefix + String(i + 1).padStart(2, '0')).join(' ');

const WHEELS = 'front_left front_right rear_left rear_right';
const ACTUATOR_FLAGS = bools(
  'limiting_value limiting_rate external_control ready enabled override_active override_other override_latched timeout fault bad_crc bad_rc degraded hardware_disable',
);

// prettier-ignore
const DS_DBW: Record<string, (string | string[])[]> = {
  SteeringCmd: [
    constants('CMD_NONE CMD_TORQUE CMD_ANGLE CMD_CURVATURE CMD_YAW_RATE CMD_SET_OFFSET=13 CMD_PERCENT CMD_CALIBRATE'),
    HEADER, floats('cmd cmd_rate cmd_accel'), bytes('cmd_type'), bools('enable clear ignore'),
  ],
  BrakeCmd: [
    constants('CMD_NONE CMD_PRESSURE CMD_TORQUE CMD_ACCEL=8 CMD_ACCEL_ACC CMD_ACCEL_AEB CMD_PEDAL_RAW=13 CMD_PERCENT'),
    constants('PRECHARGE_NONE PRECHARGE_LEVEL_1 PRECHARGE_LEVEL_2 CMD_ACCEL_PASSIVE=2'),
    HEADER, floats('cmd rate_inc rate_dec'), bytes('cmd_type'), bools('enable clear ignore'), bytes('precharge_aeb'),
  ],
  ThrottleCmd: [
    constants('CMD_NONE CMD_PEDAL_RAW=13 CMD_PERCENT'),
    HEADER, floats('cmd rate_inc rate_dec'), bytes('cmd_type'), bools('enable clear ignore'),
  ],
  UlcCmd: [
    constants('CMD_NONE CMD_VELOCITY CMD_ACCEL'),
    HEADER, floats('cmd limit_accel limit_decel limit_jerk_throttle limit_jerk_brake'), bytes('cmd_type'),
    bools('enable clear enable_shift enable_shift_park coast_decel'),
  ],
  GearCmd: [HEADER, dbw('Gear', 'cmd'), dbw('GearManual', 'cmd_manual'), bools('return_to_park')],
  DriveModeCmd: [
    HEADER, dbw('DriveMode', 'drive_mode_cmd suspension_mode_cmd'), dbw('AwdMode', 'awd_mode_cmd'),
    dbw('DiffLock', 'rear_diff_cmd front_diff_cmd'),
  ],
  TurnSignalCmd: [HEADER, dbw('TurnSignal', 'cmd')],

  SteeringReport: [
    HEADER, floats('steering_wheel_angle steering_column_torque cmd'), bytes('cmd_type'), ACTUATOR_FLAGS,
    floats('actuator_temp limit_rate limit_value'), dbw('CmdSrc', 'cmd_src'),
  ],
  BrakeReport: [
    HEADER, bytes('cmd_type'), floats('pressure_input pressure_cmd pressure_output torque_input torque_cmd torque_output'),
    floats('accel_cmd accel_output percent_input percent_cmd percent_output'), bools('btsi_cmd yield_request'),
    ACTUATOR_FLAGS, floats('limit_value'), dbw('BrakeInfDur', 'brake_available_partial_inf'),
    floats('brake_available_duration'),
    bools('brake_available_full req_shift_park req_park_brake external_button comms_loss_armed'), dbw('CmdSrc', 'cmd_src'),
  ],
  ThrottleReport: [
    HEADER, bytes('cmd_type'), floats('percent_input percent_cmd percent_output'), bools('yield_request'),
    ACTUATOR_FLAGS, floats('limit_value'), dbw('CmdSrc', 'cmd_src'),
  ],
  GearReport: [
    HEADER, dbw('Gear', 'gear cmd driver'), dbw('GearReject', 'reject'), dbw('GearManual', 'gear_manual cmd_manual'),
    bools('power_latched external_control ready override_active override_other fault bad_crc degraded'),
    floats('actuator_temp'), bools('support_cmd_manual ready_to_calibrate req_brake_cal'), dbw('CmdSrc', 'cmd_src'),
  ],
  UlcReport: [
    HEADER, bytes('cmd_type'), floats('vel_ref vel_meas accel_ref accel_meas'),
    bools('coast_decel ready enabled override_active override_latched preempted timeout bad_crc bad_rc'),
  ],
  SystemReport: [
    HEADER, bools('inhibit validate_cmd_crc_rc'), dbw('SystemSyncMode', 'system_sync_mode'), dbw('SystemState', 'state'),
    bytes('reason_disengage reason_not_ready'), fields('string', 'reason_disengage_str reason_not_ready_str'),
    bools('btn_enable btn_disable lockout override ready enabled fault bad_crc bad_rc'),
  ],
  VehicleVelocity: [
    constants('DIR_NONE DIR_PRNDL DIR_SENSOR'),
    HEADER, floats('vehicle_velocity_brake vehicle_velocity_propulsion'), bytes('dir_src'),
  ],
  WheelSpeeds: [HEADER, floats(WHEELS)],
  WheelPositions: [HEADER, fields('int16', WHEELS)],
  ThrottleInfo: [
    HEADER, floats('accel_pedal_pc'), dbw('Quality', 'accel_pedal_qf'), dbw('OnePedal', 'one_pedal'),
    floats('engine_rpm engine_throttle_valve_pc'), dbw('DriveMode', 'drive_mode'),
  ],
  BrakeInfo: [
    HEADER, floats('brake_torque_pedal brake_torque_request brake_torque_actual'), dbw('Quality', 'brake_pedal_qf'),
    floats('brake_vacuum'), bools('abs_active abs_enabled esc_active esc_enabled trac_active trac_enabled'),
  ],
  DriveModeReport: [
    HEADER, dbw('DriveMode', 'drive_mode drive_mode_cmd suspension_mode suspension_mode_cmd'),
    dbw('AwdMode', 'awd_mode awd_mode_cmd'), dbw('DiffLock', 'rear_diff rear_diff_cmd front_diff front_diff_cmd'),
    bools('ready override_active override_other bad_crc degraded degraded_cmd_type degraded_comms_dbw_steer'),
    bools('degraded_comms_dbw_brake degraded_comms_dbw_thrtl degraded_comms_vehicle degraded_control_performance'),
    bools('fault fault_comms_vehicle support_drive_mode_cmd support_suspension_mode_cmd support_awd_mode_cmd'),
    bools('support_rear_diff_cmd support_front_diff_cmd'),
  ],
  PropulsionInfo: [
    HEADER, floats('propulsion_torque_request propulsion_torque_actual'), dbw('GearNum', 'gear_num_target gear_num_actual'),
    floats('engine_torque_request engine_torque_actual transmission_ratio'), dbw('Bool', 'torque_limiting limp_home'),
  ],
  FuelLevel: [HEADER, floats('fuel_level fuel_range odometer')],

  Gear: enumeration('NONE PARK REVERSE NEUTRAL DRIVE LOW MANUAL SPORT CALIBRATE=15'),
  GearReject: enumeration('NONE FAULT UNSUPPORTED SHIFT_IN_PROGRESS OVERRIDE BRAKE_HOLD VEHICLE_SPEED VEHICLE'),
  GearManual: enumeration(`NONE ${numbered('M')}`),
  GearNum: enumeration(`UNKNOWN ${numbered('DRIVE')} REVERSE1 REVERSE2 NEUTRAL=14 PARK`),
  CmdSrc: enumeration('USER ULC REMOTE BUTTON COMMS_LOSS LOCKOUT CALIBRATION'),
  SystemState: enumeration('MANUAL READY ACTIVE FAULT=7'),
  SystemSyncMode: enumeration('NONE DISENGAGES ALL_OR_NONE ALL_OR_NONE_WITH_BTN PARTIAL PARTIAL_WITH_BTN'),
  BrakeInfDur: enumeration('UNSUPPORTED UNLIMITED_WITH_PARTIAL_TOGGLE PRIMARY_ONLY_SECONDARY_RECHARGE SECONDARY_ONLY_PRIMARY_RECHARGE'),
  AwdMode: enumeration('UNKNOWN TWO_HIGH FOUR_AUTO FOUR_HIGH FOUR_LOW'),
  DiffLock: enumeration('UNKNOWN UNLOCKED LOCKED'),
  DriveMode: enumeration('UNKNOWN NORMAL ECONOMY COMFORT SPORT TOW_HAUL SNOW SAND MUD ROCK BAJA TRACK'),
  Quality: enumeration('OK PARTIAL NO_DATA FAULT'),
  OnePedal: enumeration('UNKNOWN OFF ON FAULT'),
  Bool: enumeration('UNKNOWN FALSE TRUE ERROR'),
  TurnSignal: enumeration('NONE LEFT RIGHT HAZARD'),
};

// prettier-ignore
const STANDARD: Record<string, (string | string[])[]> = {
  'builtin_interfaces/Time': ['int32 sec', 'uint32 nanosec'],
  'std_msgs/Header': ['builtin_interfaces/Time stamp', 'string frame_id'],
  'std_msgs/Empty': [],
  'std_msgs/Bool': ['bool data'],
  'rosgraph_msgs/Clock': ['builtin_interfaces/Time clock'],
  'rcl_interfaces/Log': [
    constants('DEBUG=10 INFO=20 WARN=30 ERROR=40 FATAL=50'),
    'builtin_interfaces/Time stamp', 'uint8 level', fields('string', 'name msg file function'), 'uint32 line',
  ],
  'geometry_msgs/Vector3': doubles('x y z'),
  'geometry_msgs/Point': doubles('x y z'),
  'geometry_msgs/Quaternion': doubles('x y z w'),
  'geometry_msgs/Pose': ['geometry_msgs/Point position', 'geometry_msgs/Quaternion orientation'],
  'geometry_msgs/Twist': fields('geometry_msgs/Vector3', 'linear angular'),
  'geometry_msgs/PoseWithCovariance': ['geometry_msgs/Pose pose', 'float64[36] covariance'],
  'geometry_msgs/TwistWithCovariance': ['geometry_msgs/Twist twist', 'float64[36] covariance'],
  'geometry_msgs/Transform': ['geometry_msgs/Vector3 translation', 'geometry_msgs/Quaternion rotation'],
  'geometry_msgs/TransformStamped': [HEADER, 'string child_frame_id', 'geometry_msgs/Transform transform'],
  'tf2_msgs/TFMessage': ['geometry_msgs/TransformStamped[] transforms'],
  'geometry_msgs/PoseStamped': [HEADER, 'geometry_msgs/Pose pose'],
  'nav_msgs/Path': [HEADER, 'geometry_msgs/PoseStamped[] poses'],
  'nav_msgs/Odometry': [
    HEADER, 'string child_frame_id', 'geometry_msgs/PoseWithCovariance pose', 'geometry_msgs/TwistWithCovariance twist',
  ],
  'sensor_msgs/Imu': [
    HEADER, 'geometry_msgs/Quaternion orientation', 'float64[9] orientation_covariance',
    'geometry_msgs/Vector3 angular_velocity', 'float64[9] angular_velocity_covariance',
    'geometry_msgs/Vector3 linear_acceleration', 'float64[9] linear_acceleration_covariance',
  ],
  'sensor_msgs/NavSatStatus': ['int8 status', 'uint16 service'],
  'sensor_msgs/NavSatFix': [
    HEADER, 'sensor_msgs/NavSatStatus status', doubles('latitude longitude altitude'),
    'float64[9] position_covariance', 'uint8 position_covariance_type',
  ],
};

const LINES = new Map([
  ...Object.entries(STANDARD).map(([name, lines]) => [name, lines.flat()] as const),
  ...Object.entries(DS_DBW).map(([name, lines]) => [`ds_dbw_msgs/${name}`, lines.flat()] as const),
]);

/** `pkg/Type`, from either spelling. */
export function shortType(type: string): string {
  return type.replace('/msg/', '/');
}

/** `pkg/msg/Type`, from either spelling. */
export function longType(type: string): string {
  return type.split('/').length === 2 ? type.replace('/', '/msg/') : type;
}

export function isKnownType(type: string): boolean {
  return LINES.has(shortType(type));
}

/** A known type's definition followed by those that it depends on, as bags and rosapi carry it. */
export function fullText(type: string): string {
  const lines = LINES.get(shortType(type)) ?? [];
  const needed = new Set<string>();
  const visit = (line: string): void => {
    const [used] = line.split(/[ []/);
    if (!LINES.has(used)) return;
    needed.add(used);
    LINES.get(used)?.forEach(visit);
  };
  lines.forEach(visit);
  const dependencies = [...needed].flatMap((used) => ['='.repeat(80), `MSG: ${used}`, ...(LINES.get(used) ?? [])]);
  return [...lines, ...dependencies, ''].join('\n');
}

const fieldLists = new Map<string, readonly MessageField[]>();

export function fieldsOf(type: string): readonly MessageField[] {
  let list = fieldLists.get(type);
  if (!list) fieldLists.set(type, (list = (LINES.get(shortType(type)) ?? []).flatMap(readField)));
  return list;
}

function readField(line: string): MessageField[] {
  const [, type, length, name] = /^([\w/]+)(?:\[(\d*)\])? (\w+)$/.exec(line) ?? [];
  if (name === undefined) return [];
  return [{ name, type, isComplex: LINES.has(type), ...(length !== undefined && { arrayLength: Number(length) }) }];
}

const zeros = new Map<string, Readonly<Record<string, unknown>>>();

/** A known type's message with every field at its default. It is shared, so copy it to change it. */
export function zeroMessage(type: string): Readonly<Record<string, unknown>> {
  let zero = zeros.get(type);
  if (!zero)
    zeros.set(type, (zero = Object.fromEntries(fieldsOf(type).map((field) => [field.name, zeroField(field)]))));
  return zero;
}

function zeroField({ type, isComplex, arrayLength }: MessageField): unknown {
  const zero = isComplex ? zeroMessage(type) : type === 'bool' ? false : type === 'string' ? '' : 0;
  return arrayLength === undefined ? zero : new Array(arrayLength).fill(zero);
}
