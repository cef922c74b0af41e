/**
 * The model is fitted in stages, each driven by what the log reports going into it. So an error in the brakes cannot
 * pass for one in the tyres, and a log with no commands still fits the chassis.
 */
import { clamp } from '../../math/scalar.ts';
import { BrakeCmdType, createDbwCommand, Gear, SteeringCmdType, ThrottleCmdType } from '../../vehicle/command.ts';
import type { DbwCommand } from '../../vehicle/command.ts';
import type { ParameterValues } from '../../vehicle/parameters.ts';
import type { Polaris } from '../../vehicle/polaris.ts';
import type { Columns, Drive, FitSignal, Piece } from './drive.ts';

export type StageName = 'servo' | 'pedals' | 'chassis' | 'speed';

/** What a stage does to the vehicle before each step. */
export interface Controls {
  readonly polaris: Polaris;
  readonly command: DbwCommand;
  readonly drive: Drive;
  readonly piece: Piece;
}

export interface Stage {
  /** It can be run on a piece that has all of these. */
  readonly inputs: (columns: Columns) => readonly FitSignal[];
  /** It is scored on those of these that the log has. */
  readonly outputs: readonly FitSignal[];
  /** It plays commands to a vehicle at rest, and so only counts while drive-by-wire was obeying them. */
  readonly byWire: boolean;
  readonly work: (controls: Controls, step: number) => void;
}

/** With these the driver's hand and foot put the wheel and the pedals exactly where the log says that they were. */
const IDEAL_ACTUATORS = { 'steering.lag_s': 0, 'steering.max_rate_deg_s': 2000, 'brakes.lag_s': 0 };

const SERVO_KEYS = /^(steering\.(lag_s|dead_time_s|max_rate_deg_s)|dbw\.steering_)/;
const PEDAL_KEYS = /^((brakes|throttle)\.(lag_s|dead_time_s)|dbw\.(brake|throttle)_rate)/;

const hasPowertrain = ({ throttle, brake }: Columns): boolean => !!throttle && !!brake;
const steeringOf = ({ steering }: Columns): FitSignal => (steering ? 'steering' : 'steeringCmd');

export const STAGES: Readonly<Record<StageName, Stage>> = {
  servo: { inputs: () => ['steeringCmd', 'steering'], outputs: ['steering'], byWire: true, work: commandSteering },
  pedals: {
    inputs: () => ['throttleCmd', 'brakeCmd'],
    outputs: ['throttle', 'brake'],
    byWire: true,
    work({ command, drive: { columns } }, step) {
      const sent = { fresh: true, enable: true };
      Object.assign(command.throttle, sent, { cmdType: ThrottleCmdType.percent, cmd: columns.throttleCmd![step] });
      Object.assign(command.brake, sent, { cmdType: BrakeCmdType.percent, cmd: columns.brakeCmd![step] });
    },
  },
  chassis: {
    inputs: (columns) => ['speed', steeringOf(columns)],
    outputs: ['yawRate', 'roll'],
    byWire: false,
    work(controls, step) {
      const { columns } = controls.drive;
      if (columns.steering) turnWheel(controls, step);
      else commandSteering(controls, step);
      // Without a gear the engine could be far over its limit, and drag the tyres.
      if (columns.steering && columns.gear && hasPowertrain(columns)) workPedals(controls, step);
      else controls.polaris.state.gear = Gear.neutral;
      keepPace(controls, step);
    },
  },
  speed: {
    inputs: () => ['speed', 'throttle', 'brake'],
    outputs: ['speed', 'engine'],
    byWire: false,
    work(controls, step) {
      if (controls.drive.columns.steering) turnWheel(controls, step);
      workPedals(controls, step);
      if (step <= controls.piece.first) keepPace(controls, step);
    },
  },
};

/** Whether the stage's own actuators are in play. Otherwise they are IDEAL_ACTUATORS. */
export function hasActuators(name: StageName, columns: Columns): boolean {
  return STAGES[name].byWire || (name === 'chassis' && !columns.steering);
}

/** With no command to lag behind, the steering lag that is fitted is whatever comes after the reported angle. */
export function isAfterReport(key: string, { steering, steeringCmd }: Columns): boolean {
  return key === 'steering.lag_s' && !!steering && !steeringCmd;
}

/** The values that a stage simulates with, given those that are being tried. */
export function valuesFor(name: StageName, columns: Columns, tried: ParameterValues): ParameterValues {
  if (hasActuators(name, columns)) return tried;
  const kept = Object.entries(tried).filter(([key]) => mayAffect(key, name, columns));
  return { ...IDEAL_ACTUATORS, ...Object.fromEntries(kept) };
}

/** False where a parameter cannot matter to a stage, which then need not be simulated for it. */
export function mayAffect(key: string, name: StageName, columns: Columns): boolean {
  if (isAfterReport(key, columns)) return name === 'chassis';
  if (SERVO_KEYS.test(key)) return name !== 'pedals' && hasActuators(name, columns);
  return PEDAL_KEYS.test(key) ? name === 'pedals' : !STAGES[name].byWire;
}

export const READINGS: Partial<Record<FitSignal, (polaris: Polaris) => number>> = {
  steering: ({ state }) => state.dbw.steering.angleDeg,
  throttle: ({ state }) => state.dbw.throttle.outputPercent,
  brake: ({ state }) => state.dbw.brake.outputPercent,
  yawRate: (polaris) => polaris.rig.twist.wz,
  roll: (polaris) => polaris.roll(),
  speed: (polaris) => polaris.speed(),
  engine: ({ state }) => (state.engine.speedRadPerS * 30) / Math.PI,
};

export function createControls(polaris: Polaris, drive: Drive, piece: Piece): Controls {
  return { polaris, drive, piece, command: { ...createDbwCommand(), enableRequest: true } };
}

function commandSteering({ command: { steering }, drive }: Controls, step: number): void {
  steering.fresh = steering.enable = true;
  steering.cmdType = SteeringCmdType.angle;
  steering.cmd = drive.columns.steeringCmd![step];
}

function turnWheel({ polaris, command, drive }: Controls, step: number): void {
  const { wheelLockDeg } = polaris.parameters().steering;
  const angleDeg = drive.columns.steering![step];
  // Exactly zero would be a hand off the wheel.
  if (!Number.isNaN(angleDeg)) command.driver.steering = clamp(angleDeg / wheelLockDeg, -1, 1) || Number.EPSILON;
}

function workPedals({ polaris, command, drive: { columns } }: Controls, step: number): void {
  command.driver.throttle = columns.throttle![step] / 100;
  command.driver.brake = columns.brake![step] / 100;
  polaris.state.gear = columns.gear?.[step] || polaris.state.gear;
}

/** Brings the vehicle to the speed that the log had before this step. The wheels go with it, so their slip is kept. */
function keepPace({ polaris, drive }: Controls, step: number): void {
  const { velocityMps, wheels } = polaris.state;
  const { forward } = polaris.rig;
  const gapMps = drive.paceMps[step - 1] - polaris.speed() || 0;
  velocityMps.x += gapMps * forward.x;
  velocityMps.y += gapMps * forward.y;
  velocityMps.z += gapMps * forward.z;
  for (const wheel of wheels) wheel.spinRadPerS += gapMps / polaris.parameters().tyres.radiusM;
  polaris.refresh();
}
