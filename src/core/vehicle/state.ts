import { vec3, type Quaternion, type Vec3 } from '../math/vec3.ts';
import { DriveMode, Gear } from './command.ts';
import { createDbwState, type DbwState } from './dbw/state.ts';

export const WHEEL_NAMES = ['fl', 'fr', 'rl', 'rr'] as const;

export interface WheelState {
  grounded: boolean;
  /** Rolling forward is positive. The angle stays within half a turn of zero. */
  spinRad: number;
  spinRadPerS: number;
  /** Left is positive. */
  steerRad: number;
  /** From the suspension mount down to the wheel's centre. */
  extensionM: number;
  /** From the centre of mass down to the tread at full droop. It follows from the parameters, and shows their changes. */
  droopReachM: number;
  /** Of the rut's bottom below the undisturbed ground. */
  sinkageM: number;
  loadN: number;
  /** Tread speed less ground speed, over the greater of the two. Positive when driving forward. */
  slip: number;
  /** The size of the slip along and across the wheel together. The next step's solve starts from it. */
  combinedSlip: number;
  /** The tread's grip on the ground, ahead and to the left, and the soil's push ahead (so usually negative). */
  tractionN: number;
  lateralN: number;
  soilDragN: number;
  /** In the world: the contact at the rut's bottom, and the whole force on the vehicle there. */
  readonly contactM: Vec3;
  readonly forceN: Vec3;
}

/** Running totals since the reset: fuel + parameter = every loss + kinetic + potential + integrator + residual. */
export interface EnergyLedger {
  fuelJ: number;
  /** Mechanical energy added by changing parameters in mid-run. */
  parameterJ: number;
  engineJ: number;
  beltJ: number;
  gearsJ: number;
  brakesJ: number;
  slipJ: number;
  lateralJ: number;
  soilJ: number;
  waterJ: number;
  aeroJ: number;
  suspensionJ: number;
  angularDampingJ: number;
  /** The rise since the reset, measured from the state. Spinning parts and springs are included. */
  kineticJ: number;
  potentialJ: number;
  integratorJ: number;
  /** Slip + lateral + soil. */
  groundJ: number;
  /** What came in, less every place that it went. Rounding alone should make it differ from zero. */
  residualJ: number;
}

/** All that the Ranger's next step depends on. The world frame is ENU and the body frame FLU. */
export interface PolarisState {
  steps: number;
  /** The length of the last step. */
  stepS: number;
  readonly comM: Vec3;
  /** World from body. */
  readonly orientation: Quaternion;
  readonly velocityMps: Vec3;
  readonly angularVelocityRadPerS: Vec3;
  /** Of the centre of mass over the last step, without gravity. */
  readonly accelerationBodyMps2: Vec3;
  /** The length of base_footprint's path. */
  distanceM: number;
  maxSpeedMps: number;
  groundedWheels: number;
  /** A wheel is beyond the map's edge or over a hole in it. */
  offMap: boolean;
  /** The gear that is engaged, and the AWD switch. */
  gear: number;
  driveMode: number;
  awdArmed: boolean;
  /** In the order of `WHEEL_NAMES`. */
  readonly wheels: readonly WheelState[];
  /** Torques are at the crankshaft, after friction. */
  readonly engine: { speedRadPerS: number; torqueNm: number; fullTorqueNm: number };
  /** The shift speed is the engine speed that the ratio seeks to hold. Torques are on the engine's side of the belt. */
  readonly cvt: {
    ratio: number;
    shiftRadPerS: number;
    shiftRiseRadPerS2: number;
    torqueNm: number;
    capacityNm: number;
  };
  readonly dbw: DbwState;
  readonly energy: EnergyLedger;
  /** What the ledger counts from. */
  readonly datum: { heightM: number; kineticJ: number; springsJ: number };
  /** Energy in the four springs. */
  springsJ: number;
}

function createWheelState(): WheelState {
  return {
    grounded: false,
    spinRad: 0,
    spinRadPerS: 0,
    steerRad: 0,
    extensionM: 0,
    droopReachM: 0,
    sinkageM: 0,
    loadN: 0,
    slip: 0,
    combinedSlip: 0,
    tractionN: 0,
    lateralN: 0,
    soilDragN: 0,
    contactM: vec3(),
    forceN: vec3(),
  };
}

export function createPolarisState(): PolarisState {
  return {
    steps: 0,
    stepS: 0,
    comM: vec3(),
    orientation: { w: 1, x: 0, y: 0, z: 0 },
    velocityMps: vec3(),
    angularVelocityRadPerS: vec3(),
    accelerationBodyMps2: vec3(),
    distanceM: 0,
    maxSpeedMps: 0,
    groundedWheels: 0,
    offMap: false,
    gear: Gear.low,
    driveMode: DriveMode.allWheel,
    awdArmed: false,
    wheels: WHEEL_NAMES.map(createWheelState),
    engine: { speedRadPerS: 0, torqueNm: 0, fullTorqueNm: 0 },
    cvt: { ratio: 0, shiftRadPerS: 0, shiftRiseRadPerS2: 0, torqueNm: 0, capacityNm: 0 },
    dbw: createDbwState(),
    energy: {
      fuelJ: 0,
      parameterJ: 0,
      engineJ: 0,
      beltJ: 0,
      gearsJ: 0,
      brakesJ: 0,
      slipJ: 0,
      lateralJ: 0,
      soilJ: 0,
      waterJ: 0,
      aeroJ: 0,
      suspensionJ: 0,
      angularDampingJ: 0,
      kineticJ: 0,
      potentialJ: 0,
      integratorJ: 0,
      groundJ: 0,
      residualJ: 0,
    },
    datum: { heightM: 0, kineticJ: 0, springsJ: 0 },
    springsJ: 0,
  };
}
