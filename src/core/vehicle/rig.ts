/**
 * The working memory of a step, which the vehicle's modules fill in and read in turn.
 *
 * None of it outlives a step but the body's axes and velocities, which `readPose` derives from the state. Numbers pass
 * between modules as fields here, because V8 allocates a box for each one passed to a call that it does not inline.
 */
import { Operand } from '../math/elementary.ts';
import { vec3 } from '../math/vec3.ts';
import { GroundRay } from '../world/ray.ts';
import { TyrePress } from '../world/sinkage.ts';
import { SurfaceSample } from '../world/world.ts';
import type { PolarisParameters, WheelParameters } from './parameters/types.ts';
import type { PolarisState, WheelState } from './state.ts';

/** A velocity and an angular velocity of the chassis, in the body frame. */
export class Twist {
  vx = 0;
  vy = 0;
  vz = 0;
  wx = 0;
  wy = 0;
  wz = 0;
}

/** A direction at a contact point, in the body frame: one row of the contact's Jacobian. */
export class ContactAxis {
  x = 0;
  y = 0;
  z = 0;
  /** The arm from the centre of mass, crossed with the direction. */
  armX = 0;
  armY = 0;
  armZ = 0;
  /** The speed that the point gains along the axis from a unit impulse there. */
  perKg = 0;
  /** That speed, at the chassis' present velocity, once `measure` has been called. */
  speedMps = 0;
  /** What `push` will apply. */
  pushNs = 0;
}

/** One wheel, its suspension and the ground under it. Impulses are over the present step. */
export class Corner {
  readonly state: WheelState;
  p: WheelParameters;
  readonly index: number;
  readonly ray = new GroundRay();
  readonly surface = new SurfaceSample();
  readonly press = new TyrePress();

  steerCos = 1;
  steerSin = 0;
  readonly normal = new ContactAxis();
  readonly forward = new ContactAxis();
  readonly left = new ContactAxis();
  /** The spring's part of the load. The rest is the damper's. */
  springN = 0;
  /** How far the ground under the tyre sank in this step, and the grade of the rut's floor where it rises. */
  sankM = 0;
  rutGrade = 0;
  waterForwardNs = 0;
  waterLeftNs = 0;

  /** The tyre's curve: impulse = grip (1 - exp(-stiffness slip)), with slip = sliding speed / rolling speed. */
  gripNs = 0;
  slipStiffness = 0;
  rollingMps = 0;
  soilDragLimitNs = 0;
  tractionNs = 0;
  lateralNs = 0;
  soilDragNs = 0;

  /** The most that each can take from the wheel's spin, and the share of all three that acts, from -1 to 1. */
  brakeNms = 0;
  rollingNms = 0;
  gearLossNms = 0;
  frictionNms = 0;
  frictionShare = 0;
  /** The wheel's angular momentum after the tyre's impulse, and its spin after the driveline's too. */
  momentumNms = 0;
  spinRadPerS = 0;
  /** How its spin answers an impulse: by itself, and through its gearing to the driveline's shaft. */
  ownPerKgM2 = 0;
  gearing = 0;

  constructor(state: WheelState, p: WheelParameters, index: number) {
    this.state = state;
    this.p = p;
    this.index = index;
  }
}

/** The engine and the belt, and what the driveline's last solve made of them. */
export class Drive {
  /** The gas's impulse on the crankshaft, and the engine's momentum after that and friction. */
  indicatedNms = 0;
  engineNms = 0;
  /** Engine speed over rear axle speed when the belt grips. Negative in Reverse, and 0 in Park and Neutral. */
  ratio = 0;
  capacityNms = 0;
  /** The direction in which the front clutches can drive, or 0 while they cannot. */
  frontDirection = 0;

  /** What the belt takes from the engine. */
  beltNms = 0;
  /** How the shaft answers an impulse, and how far the tyres have moved it since the solve. */
  shaftPerKgM2 = 0;
  shaftChangeRadPerS = 0;
  /** Which brakes hold and which clutches grip, as one number, to tell whether a solve changed any. */
  regime = 0;
}

export class Rig {
  p: PolarisParameters;
  readonly state: PolarisState;
  /** The length of what is being advanced: the step for the controls, and a part of it for the mechanics. */
  dt = 0;

  /** The body's axes in the world. */
  readonly forward = vec3();
  readonly left = vec3();
  readonly up = vec3();
  /** Now, at the start of the step, and half way between. */
  readonly twist = new Twist();
  readonly startTwist = new Twist();
  readonly meanTwist = new Twist();
  /** The inverses of the mass and of the inertia, laid out as a twist. */
  readonly mobility = new Twist();
  /** The aerodynamic impulse is minus this times the velocity at the start of the step. */
  aeroKg = 0;

  readonly operand = new Operand();

  readonly corners: readonly Corner[];
  readonly drive = new Drive();
  /** The tangent of the road-wheel angle of the equivalent bicycle. */
  bicycleTan = 0;
  gearRatio = 0;
  /** The most that a tyre's impulse changed in the present sweep. */
  changeNs = 0;

  constructor(p: PolarisParameters, state: PolarisState) {
    this.p = p;
    this.state = state;
    this.corners = state.wheels.map((wheel, index) => new Corner(wheel, p.wheels[index], index));
  }
}
