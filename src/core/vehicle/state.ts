/**
 * The state is plain data, but declared as classes. V8 shares one layout between all object literals with the same keys,
 * so a literal anywhere that held text under these keys would make every write of a number here allocate.
 */
import { Quaternion, vec3 } from '../math/vec3.ts';
import { DriveMode, Gear } from './command.ts';
import { DbwState } from './dbw/state.ts';

export const WHEEL_NAMES = ['fl', 'fr', 'rl', 'rr'] as const;

export class WheelState {
  grounded = false;
  /** Rolling forward is positive. The angle stays within half a turn of zero. */
  spinRad = 0;
  spinRadPerS = 0;
  /** Left is positive. */
  steerRad = 0;
  /** From the suspension mount down to the wheel's centre. */
  extensionM = 0;
  /** From the centre of mass down to the tread at full droop. It follows from the parameters, and shows their changes. */
  droopReachM = 0;
  /** Of the rut's bottom below the undisturbed ground. */
  sinkageM = 0;
  loadN = 0;
  /** Tread speed less ground speed, over the greater of the two. Positive when driving forward. */
  slip = 0;
  /** The size of the slip along and across the wheel together. The next step's solve starts from it. */
  combinedSlip = 0;
  /** The tread's grip on the ground, ahead and to the left, and the soil's push ahead (so usually negative). */
  tractionN = 0;
  lateralN = 0;
  soilDragN = 0;
  /** In the world: the contact at the rut's bottom, and the whole force on the vehicle there. */
  readonly contactM = vec3();
  readonly forceN = vec3();
}

/** Running totals since the reset: fuel + parameter = every loss + kinetic + potential + integrator + residual. */
export class EnergyLedger {
  fuelJ = 0;
  /** Mechanical energy added by changing parameters in mid-run. */
  parameterJ = 0;
  engineJ = 0;
  beltJ = 0;
  gearsJ = 0;
  brakesJ = 0;
  slipJ = 0;
  lateralJ = 0;
  soilJ = 0;
  waterJ = 0;
  aeroJ = 0;
  suspensionJ = 0;
  angularDampingJ = 0;
  /** The rise since the reset, measured from the state. Spinning parts and springs are included. */
  kineticJ = 0;
  potentialJ = 0;
  integratorJ = 0;
  /** Slip + lateral + soil. */
  groundJ = 0;
  /** What came in, less every place that it went. Rounding alone should make it differ from zero. */
  residualJ = 0;
}

/** What the ledger counts from. */
class Datum {
  heightM = 0;
  kineticJ = 0;
  springsJ = 0;
}

class EngineState {
  speedRadPerS = 0;
  /** At the crankshaft, after friction: now, and at full throttle. */
  torqueNm = 0;
  fullTorqueNm = 0;
}

class CvtState {
  ratio = 0;
  /** The engine speed that the ratio seeks to hold. */
  shiftRadPerS = 0;
  shiftRiseRadPerS2 = 0;
  /** On the engine's side of the belt: what it carries, and the most that it could. */
  torqueNm = 0;
  capacityNm = 0;
}

/** All that the Ranger's next step depends on. The world frame is ENU and the body frame FLU. */
export class PolarisState {
  steps = 0;
  /** The length of the last step. */
  stepS = 0;
  readonly comM = vec3();
  /** World from body. */
  readonly orientation = new Quaternion();
  readonly velocityMps = vec3();
  readonly angularVelocityRadPerS = vec3();
  /** Of the centre of mass over the last step, without gravity. */
  readonly accelerationBodyMps2 = vec3();
  /** The length of base_footprint's path. */
  distanceM = 0;
  maxSpeedMps = 0;
  groundedWheels = 0;
  /** A wheel is beyond the map's edge or over a hole in it. */
  offMap = false;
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
  /** Energy in the four springs. */
  springsJ = 0;
}
