/**
 * The state is plain data, but declared as classes. V8 shares one layout between all object literals with the same keys,
 * so a literal anywhere that held text under these keys would make every write of a number here allocate.
 */
import { ZERO } from '../math/scalar.ts';
import { Quaternion, vec3 } from '../math/vec3.ts';
import { DriveMode, Gear } from './command.ts';
import { DbwState } from './dbw-state.ts';

export const WHEEL_NAMES = ['fl', 'fr', 'rl', 'rr'] as const;

/** What a Ranger has run into: ground too steep and high to climb, or ground met so hard that a tyre is crushed. */
export const Collision = { none: 0, bank: 1, landing: 2 } as const;

export class WheelState {
  grounded = false;
  /** Rolling forward is positive. The angle stays within half a turn of zero. */
  spinRad = ZERO;
  spinRadPerS = ZERO;
  /** The tangent of its angle to the left. */
  steerTan = ZERO;
  /** From the suspension mount down to the wheel's centre. */
  extensionM = ZERO;
  /** From the centre of mass down to the tread at full droop. It follows from the parameters, and shows their changes. */
  droopReachM = ZERO;
  /** Of the rut's bottom below the undisturbed ground. */
  sinkageM = ZERO;
  loadN = ZERO;
  /** Tread speed less ground speed, over the greater of the two. Positive when driving forward. */
  slip = ZERO;
  /** The size of the slip along and across the wheel together. The next step's solve starts from it. */
  combinedSlip = ZERO;
  /** The tread's grip on the ground, ahead and to the left, and the soil's push ahead (so usually negative). */
  tractionN = ZERO;
  lateralN = ZERO;
  soilDragN = ZERO;
  /** In the world, at the rut's bottom: where the wheel touches, or last did. */
  readonly contactM = vec3();
}

/** Running totals since the reset: fuel + parameter = every loss + kinetic + potential + integrator + residual. */
export class EnergyLedger {
  fuelJ = ZERO;
  /** Mechanical energy added by changing parameters in mid-run. */
  parameterJ = ZERO;
  engineJ = ZERO;
  beltJ = ZERO;
  gearsJ = ZERO;
  brakesJ = ZERO;
  slipJ = ZERO;
  lateralJ = ZERO;
  soilJ = ZERO;
  waterJ = ZERO;
  aeroJ = ZERO;
  drawbarJ = ZERO;
  suspensionJ = ZERO;
  angularDampingJ = ZERO;
  /** The rise since the reset, measured from the state. Spinning parts and springs are included. */
  kineticJ = ZERO;
  potentialJ = ZERO;
  integratorJ = ZERO;
  /** Slip + lateral + soil. */
  groundJ = ZERO;
  /** What came in, less every place that it went. Rounding alone should make it differ from zero. */
  residualJ = ZERO;
}

/** What the ledger counts from. */
export class Datum {
  heightM = ZERO;
  kineticJ = ZERO;
  springsJ = ZERO;
}

export class EngineState {
  speedRadPerS = ZERO;
  /** At the crankshaft, after friction: now, and at full throttle. */
  torqueNm = ZERO;
  fullTorqueNm = ZERO;
}

export class CvtState {
  ratio = ZERO;
  /** The engine speed that the ratio seeks to hold. */
  shiftRadPerS = ZERO;
  shiftRiseRadPerS2 = ZERO;
  /** On the engine's side of the belt: what it carries, and the most that it could. */
  torqueNm = ZERO;
  capacityNm = ZERO;
}

/** All that the Ranger's next step depends on. The world frame is ENU and the body frame FLU. */
export class PolarisState {
  steps = 0;
  /** The length of the last step. */
  stepS = ZERO;
  /** The steps before the latest change of length, and their time. Time is thus exact while the length holds. */
  earlierSteps = 0;
  earlierS = ZERO;
  readonly comM = vec3();
  /** World from body. */
  readonly orientation = new Quaternion();
  readonly velocityMps = vec3();
  readonly angularVelocityRadPerS = vec3();
  /** Of the centre of mass over the last step, without gravity. */
  readonly accelerationBodyMps2 = vec3();
  /** The length of base_footprint's path. */
  distanceM = ZERO;
  maxSpeedMps = ZERO;
  groundedWheels = 0;
  /** A wheel is beyond the map's edge or over a hole in it. */
  offMap = false;
  /** After one, the body and its velocity stay as they were at the impact. */
  collision: number = Collision.none;
  /** The gear that is engaged, and the AWD switch. */
  gear: number = Gear.low;
  driveMode: number = DriveMode.allWheel;
  awdArmed = false;
  /** In the order of `WHEEL_NAMES`. */
  readonly wheels: readonly WheelState[] = WHEEL_NAMES.map(() => new WheelState());
  readonly engine = new EngineState();
  readonly cvt = new CvtState();
  readonly dbw = new DbwState();
  readonly energy = new EnergyLedger();
  readonly datum = new Datum();
  /** Energy in the four springs and the two anti-roll bars. */
  springsJ = ZERO;
}
