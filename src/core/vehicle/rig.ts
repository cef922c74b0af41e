/**
 * The working memory of a step, which the vehicle's modules fill in and read in turn.
 *
 * None of it outlives a step but the body's axes and velocities, which `readPose` derives from the state. Numbers pass
 * between modules as fields here, because V8 allocates a box for each one passed to a call that it does not inline.
 * Fields that a constructor sets are `declare`d, so that V8 never sees them hold undefined and can trust their type.
 */
import { Operand } from '../math/elementary.ts';
import { ZERO } from '../math/scalar.ts';
import { vec3 } from '../math/vec3.ts';
import { GroundRay } from '../world/ray.ts';
import { TyrePress } from '../world/sinkage.ts';
import { SurfaceSample } from '../world/world.ts';
import { Passage } from './delay-line.ts';
import type { PolarisParameters, WheelParameters } from './parameters/types.ts';
import type { PolarisState, WheelState } from './state.ts';

/** A velocity and an angular velocity of the chassis, in the body frame. */
export class Twist {
  vx = ZERO;
  vy = ZERO;
  vz = ZERO;
  wx = ZERO;
  wy = ZERO;
  wz = ZERO;
}

/** A direction at a contact point, in the body frame: one row of the contact's Jacobian. */
export class ContactAxis {
  x = ZERO;
  y = ZERO;
  z = ZERO;
  /** The arm from the centre of mass, crossed with the direction. */
  armX = ZERO;
  armY = ZERO;
  armZ = ZERO;
  /** The speed that the point gains along the axis from a unit impulse there. */
  perKg = ZERO;
  /** The point's speed along the axis: at the start of the step, and as last measured. */
  startMps = ZERO;
  speedMps = ZERO;
  /** The impulse to be applied along it next. */
  pushNs = ZERO;
}

/** One wheel, its suspension and the ground under it. Impulses are over the present step. */
export class Corner {
  declare readonly state: WheelState;
  declare p: WheelParameters;
  /** The other corner of its axle. */
  declare across: Corner;
  readonly ray = new GroundRay();
  readonly surface = new SurfaceSample();
  readonly press = new TyrePress();

  steerCos = ZERO;
  steerSin = ZERO;
  readonly normal = new ContactAxis();
  readonly forward = new ContactAxis();
  readonly left = new ContactAxis();
  /** From the mount down to the rut's bottom, or to the ray's end. */
  reachM = ZERO;
  /** How far its spring is compressed beyond the other of its axle, counting from rest. */
  twistM = ZERO;
  /** The part of the load that is the spring's and the bar's. The rest is the damper's. */
  springN = ZERO;
  /** How far the ground under the tyre sank in this step, and the grade of the rut's floor where it rises. */
  sankM = ZERO;
  rutGrade = ZERO;
  waterForwardNs = ZERO;
  waterLeftNs = ZERO;

  /** The tyre's curve: impulse = grip (1 - exp(-stiffness slip)), with slip = sliding speed / rolling speed. */
  gripNs = ZERO;
  slipStiffness = ZERO;
  rollingMps = ZERO;
  /** The relaxation length over the step. */
  relaxationMps = ZERO;
  soilDragLimitNs = ZERO;
  tractionNs = ZERO;
  lateralNs = ZERO;
  /** The sideways impulse that the last step's force would give. */
  heldAsideNs = ZERO;
  soilDragNs = ZERO;

  /** The most that each can take from the wheel's spin, and the share of all three that acts, from -1 to 1. */
  brakeNms = ZERO;
  rollingNms = ZERO;
  gearLossNms = ZERO;
  frictionNms = ZERO;
  frictionShare = ZERO;
  /** The wheel's angular momentum after the tyre's impulse, and its spin after the driveline's too. */
  momentumNms = ZERO;
  spinRadPerS = ZERO;
  /** How its spin answers an impulse: by itself, and through its gearing to the driveline's shaft. */
  ownPerKgM2 = ZERO;
  gearing = ZERO;

  constructor(state: WheelState, p: WheelParameters) {
    this.state = state;
    this.p = p;
    this.across = this;
    this.steerCos = 1;
  }
}

/** The engine and the belt, and what the driveline's last solve made of them. */
export class Drive {
  /** The gas's impulse on the crankshaft, and the engine's momentum after that and friction. */
  indicatedNms = ZERO;
  engineNms = ZERO;
  /** Engine speed over rear axle speed when the belt grips. Negative in Reverse, and 0 in Park and Neutral. */
  ratio = ZERO;
  /** The most that the belt can take from the engine, and give back to it. */
  capacityNms = ZERO;
  overrunNms = ZERO;
  /** The direction in which the front clutches can drive, or 0 while they cannot. */
  frontDirection = ZERO;

  /** What the belt takes from the engine. */
  beltNms = ZERO;
  /** How the shaft answers an impulse, and how far the tyres have moved it since the solve. */
  shaftPerKgM2 = ZERO;
  shaftChangeRadPerS = ZERO;
  /** Which brakes hold and which clutches grip, as one number, to tell whether a solve changed any. */
  regime = 0;
}

export class Rig {
  declare p: PolarisParameters;
  declare readonly state: PolarisState;
  /** The length of what is being advanced: the step for the controls, and a part of it for the mechanics. */
  dt = ZERO;

  /** The body's axes in the world. */
  readonly forward = vec3();
  readonly left = vec3();
  readonly up = vec3();
  /** Now, and at the start of the step. */
  readonly twist = new Twist();
  readonly startTwist = new Twist();
  /** The inverses of the mass and of the inertia, laid out as a twist. */
  readonly mobility = new Twist();
  /** The aerodynamic impulse is minus this times the velocity at the start of the step. */
  aeroKg = ZERO;
  /** The implement's impulse, ahead. */
  drawbarNs = ZERO;

  readonly operand = new Operand();
  readonly passage = new Passage();

  declare readonly corners: readonly Corner[];
  /** The first `state.groundedWheels` of these are the corners on the ground. */
  declare readonly touching: Corner[];
  readonly drive = new Drive();
  /** The tangent of the road-wheel angle of the equivalent bicycle. */
  bicycleTan = ZERO;
  gearRatio = ZERO;
  /** The forward speed as the speed controller knows it. */
  sensedMps = ZERO;
  /** What the pedals do, beyond their dead bands, from 0 to 1. */
  throttleShare = ZERO;
  brakeShare = ZERO;
  /** The most that a tyre's impulse changed in the present sweep. */
  changeNs = ZERO;

  constructor(p: PolarisParameters, state: PolarisState) {
    this.p = p;
    this.state = state;
    this.corners = state.wheels.map((wheel, index) => new Corner(wheel, p.wheels[index]));
    this.corners.forEach((corner, index) => (corner.across = this.corners[index ^ 1]));
    this.touching = [...this.corners];
  }
}
