import type { Channel } from '../kernel/channel.ts';
import { applyAtan, Operand } from '../math/elementary.ts';
import { RPM } from '../math/scalar.ts';
import { vec3 } from '../math/vec3.ts';
import { DRIVE_MODE_NAMES, GEAR_NAMES } from './command.ts';
import { measurePitch, measureRoll, measureYaw } from './body/pose.ts';
import type { Polaris } from './polaris.ts';
import { WHEEL_NAMES, type EnergyLedger, type PolarisState } from './state.ts';

const level = (key: string, unit: string, meaning: string): Channel => ({ key, unit, meaning, aggregate: 'level' });
const total = (key: string, unit: string, meaning: string): Channel => ({ key, unit, meaning, aggregate: 'total' });
const state = (key: string, meaning: string, states: readonly string[]): Channel => ({
  key,
  unit: '',
  meaning,
  aggregate: 'state',
  states,
});

const BODY_CHANNELS = [
  level('vehicle.xM', 'm', 'East position of base_footprint, the middle of the rear axle on the ground'),
  level('vehicle.yM', 'm', 'North position of base_footprint'),
  level('vehicle.zM', 'm', 'Height of base_footprint'),
  level('vehicle.yawRad', 'rad', 'Heading, counter-clockwise from east'),
  level('vehicle.pitchRad', 'rad', 'Pitch, nose up'),
  level('vehicle.rollRad', 'rad', 'Roll, left side up'),
  level('vehicle.speedMps', 'm/s', 'Forward speed'),
  level('vehicle.accelMps2', 'm/s²', 'Forward acceleration, without gravity'),
  level('vehicle.lateralAccelMps2', 'm/s²', 'Acceleration to the left, without gravity'),
  level('vehicle.yawRateRadPerS', 'rad/s', 'Yaw rate, turning left'),
  total('vehicle.distanceM', 'm', 'Length of the path so far'),
  level('vehicle.massKg', 'kg', 'Mass, with people and cargo'),
];

const CONTROL_CHANNELS = [
  level('dbw.steeringDeg', 'deg', 'Steering-wheel angle, to the left'),
  level('dbw.steeringCmdDeg', 'deg', 'Steering-wheel angle last commanded'),
  level('dbw.throttlePercent', '%', 'Throttle applied'),
  level('dbw.brakePercent', '%', 'Brake applied'),
  level('dbw.speedCmdMps', 'm/s', 'Speed last commanded of the ULC'),
  state('dbw.enabled', 'Whether drive-by-wire is enabled. A timeout disables it only in sync mode 2', [
    'disabled',
    'enabled',
  ]),
  state('driveline.gear', 'Gear engaged', GEAR_NAMES),
  state('driveline.mode', 'Position of the AWD switch', DRIVE_MODE_NAMES),
  level('engine.speedRpm', 'rpm', 'Engine speed'),
  level('cvt.ratio', '', 'Ratio of the belt transmission'),
];

const WHEEL_CHANNELS = WHEEL_NAMES.flatMap((name, i) => {
  const wheel = `${i < 2 ? 'front' : 'rear'} ${i % 2 === 0 ? 'left' : 'right'} wheel`;
  return [
    level(`wheel.${name}.loadN`, 'N', `Load on the ${wheel}`),
    level(`wheel.${name}.slip`, '', `Slip of the ${wheel}: 1 spinning on the spot, -1 locked while moving forward`),
    level(`wheel.${name}.sinkageM`, 'm', `Depth of the ${wheel} below the undisturbed ground`),
    level(`wheel.${name}.forceN`, 'N', `Forward pull of the ${wheel}, less the soil's drag`),
    level(`wheel.${name}.lateralN`, 'N', `Side force on the ${wheel}, to the left`),
    level(`wheel.${name}.spinRadPerS`, 'rad/s', `Spin of the ${wheel}, rolling forward`),
    level(`wheel.${name}.extensionM`, 'm', `Distance from its suspension mount down to the centre of the ${wheel}`),
    ...(i < 2 ? [level(`wheel.${name}.steerRad`, 'rad', `Angle of the ${wheel}, to the left`)] : []),
  ];
});

const LEDGER_LINES: Record<Exclude<keyof EnergyLedger, 'drawbarJ'>, string> = {
  fuelJ: 'Energy of the fuel burnt',
  parameterJ: 'Mechanical energy added by changing parameters in mid-run',
  engineJ: "Lost as the engine's heat and friction",
  beltJ: 'Lost in the belt, by slipping and flexing',
  gearsJ: 'Lost in the gears and clutches',
  brakesJ: 'Lost in the brakes',
  slipJ: 'Lost to tyres slipping along their heading',
  lateralJ: 'Lost to tyres scrubbing sideways',
  soilJ: 'Lost to motion resistance: pressing soil, and rolling on any ground',
  waterJ: 'Lost to standing water',
  aeroJ: 'Lost to the air',
  suspensionJ: 'Lost in the dampers',
  angularDampingJ: "Lost to the chassis' angular damping",
  kineticJ: 'Rise in kinetic energy, with the engine and wheels',
  potentialJ: 'Rise in potential energy, with the springs',
  integratorJ: "The integrator's own error, which shrinks with the step",
  groundJ: 'Taken by the ground: slip + lateral + soil',
  residualJ: 'Unaccounted for, which should be rounding only',
};

export const VEHICLE_CHANNELS: readonly Channel[] = [
  ...BODY_CHANNELS,
  ...CONTROL_CHANNELS,
  ...WHEEL_CHANNELS,
  ...Object.entries(LEDGER_LINES).map(([line, meaning]) => total(`energy.${line}`, 'J', meaning)),
];

const CONTROLS_AT = BODY_CHANNELS.length;
const WHEELS_AT = CONTROLS_AT + CONTROL_CHANNELS.length;
const LEDGER_AT = WHEELS_AT + WHEEL_CHANNELS.length;

const footprintM = vec3();
const operand = new Operand();

/** The groups of channels that are worth leaving out where nobody reads them, as a mask. */
const Group = { place: 1, yaw: 2, pitch: 4, roll: 8, controls: 16, wheels: 32, steer: 64, ledger: 128, all: 255 };

/** The mask for `sampleVehicle` that covers the channels with these keys. */
export function groupsOf(keys: readonly string[]): number {
  const pose = [Group.place, Group.place, Group.place, Group.yaw, Group.pitch, Group.roll];
  return VEHICLE_CHANNELS.reduce((mask, { key }, at) => {
    if (!keys.includes(key)) return mask;
    if (at < WHEELS_AT) return mask | (at < CONTROLS_AT ? (pose[at] ?? 0) : Group.controls);
    return mask | (at >= LEDGER_AT ? Group.ledger : Group.wheels) | (key.endsWith('steerRad') ? Group.steer : 0);
  }, 0);
}

/** Writes `VEHICLE_CHANNELS` into `row` from index `at`. It is spelt out because a table of getters would box each value. */
export function sampleVehicle(polaris: Polaris, row: Float64Array, at: number, groups = Group.all): void {
  sampleBody(polaris, row, at, groups);
  if (groups & Group.controls) sampleControls(polaris.state, row, at + CONTROLS_AT);
  if (groups & Group.wheels) sampleWheels(polaris.state, row, at + WHEELS_AT, groups);
  if (groups & Group.ledger) sampleLedger(polaris.state.energy, row, at + LEDGER_AT);
}

function sampleBody(polaris: Polaris, row: Float64Array, at: number, groups: number): void {
  const { state, rig } = polaris;
  if (groups & Group.place) polaris.baseFootprint(footprintM);
  row[at++] = footprintM.x;
  row[at++] = footprintM.y;
  row[at++] = footprintM.z;
  row[at++] = groups & Group.yaw ? measureYaw(rig).value : NaN;
  row[at++] = groups & Group.pitch ? measurePitch(rig).value : NaN;
  row[at++] = groups & Group.roll ? measureRoll(rig).value : NaN;
  row[at++] = rig.twist.vx;
  row[at++] = state.accelerationBodyMps2.x;
  row[at++] = state.accelerationBodyMps2.y;
  row[at++] = rig.twist.wz;
  row[at++] = state.distanceM;
  row[at] = rig.p.chassis.massKg;
}

function sampleControls({ dbw, gear, driveMode, engine, cvt }: PolarisState, row: Float64Array, at: number): void {
  row[at++] = dbw.steering.angleDeg;
  row[at++] = dbw.steering.cmdDeg;
  row[at++] = dbw.throttle.outputPercent;
  row[at++] = dbw.brake.outputPercent;
  row[at++] = dbw.ulc.cmdMps;
  row[at++] = dbw.enabled ? 1 : 0;
  row[at++] = gear;
  row[at++] = driveMode;
  row[at++] = engine.speedRadPerS / RPM;
  row[at] = cvt.ratio;
}

function sampleWheels({ wheels }: PolarisState, row: Float64Array, at: number, groups: number): void {
  for (let i = 0; i < wheels.length; i++) {
    const wheel = wheels[i];
    row[at++] = wheel.loadN;
    row[at++] = wheel.slip;
    row[at++] = wheel.sinkageM;
    row[at++] = wheel.tractionN + wheel.soilDragN;
    row[at++] = wheel.lateralN;
    row[at++] = wheel.spinRadPerS;
    row[at++] = wheel.extensionM;
    operand.value = wheel.steerTan;
    if (i < 2) row[at++] = groups & Group.steer ? applyAtan(operand).value : NaN;
  }
}

function sampleLedger(energy: EnergyLedger, row: Float64Array, at: number): void {
  row[at++] = energy.fuelJ;
  row[at++] = energy.parameterJ;
  row[at++] = energy.engineJ;
  row[at++] = energy.beltJ;
  row[at++] = energy.gearsJ;
  row[at++] = energy.brakesJ;
  row[at++] = energy.slipJ;
  row[at++] = energy.lateralJ;
  row[at++] = energy.soilJ;
  row[at++] = energy.waterJ;
  row[at++] = energy.aeroJ;
  row[at++] = energy.suspensionJ;
  row[at++] = energy.angularDampingJ;
  row[at++] = energy.kineticJ;
  row[at++] = energy.potentialJ;
  row[at++] = energy.integratorJ;
  row[at++] = energy.groundJ;
  row[at] = energy.residualJ;
}
