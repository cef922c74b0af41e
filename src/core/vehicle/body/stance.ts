/** How the body stands on its wheels at a reset. */
import { atan, cos, sin } from '../../math/elementary.ts';
import { GRAVITY_MPS2, square } from '../../math/scalar.ts';
import type { World } from '../../world/world.ts';
import { FULL_DROOP_M } from '../parameters/resolve.ts';
import { readPose, rotateToWorld } from './pose.ts';
import type { Rig } from '../rig.ts';
import { findGround, loadSpring, reachGround } from './suspension.ts';

const MAX_SETTLING_PASSES = 100;
/** In metres and radians. */
const BALANCED = 1e-10;

/** base_footprint on the map. */
export interface Spot {
  readonly xM: number;
  readonly yM: number;
  readonly yawRad: number;
}

/** The body's freedoms on its springs. The height is base_footprint's. */
interface Stance {
  heightM: number;
  pitchRad: number;
  rollRad: number;
}

/** At the static ride height on the plane that best fits the four wheels, with any twist shared out. */
export function fitPlane({ p }: Rig, [fl, fr, rl, rr]: readonly number[]): Stance {
  const climb = (fl + fr - rl - rr) / (2 * p.chassis.wheelbaseM);
  const bank = (fl + rl - fr - rr) / (2 * (p.wheels[0].mountBodyM.y + p.wheels[2].mountBodyM.y));
  const pitchRad = atan(climb);
  return { heightM: (rl + rr) / 2, pitchRad, rollRad: atan(bank * cos(pitchRad)) };
}

/** Puts base_footprint at its place, and the wheels on the ground. */
export function stand(rig: Rig, world: World, at: Spot, { heightM, pitchRad, rollRad }: Stance): void {
  const { comM } = rig.state;
  orient(rig, at.yawRad, pitchRad, rollRad);
  Object.assign(comM, rig.p.chassis.comBodyM);
  rotateToWorld(rig, comM);
  comM.x += at.xM;
  comM.y += at.yM;
  comM.z += heightM;
  findGround(rig, world);
  reachGround(rig);
}

/**
 * A slope moves load to the lower wheels, so the body leans until its springs balance it. Returns false if they never
 * do, as where it would tip over.
 */
export function settle(rig: Rig, world: World, at: Spot, stance: Stance): boolean {
  for (let pass = 0; pass < MAX_SETTLING_PASSES; pass++) {
    stand(rig, world, at, stance);
    const { heightM, pitchRad, rollRad } = towardsBalance(rig, at.yawRad);
    if (Math.abs(heightM) + Math.abs(pitchRad) + Math.abs(rollRad) < BALANCED) return true;
    // It pitches about the centre of mass, which base_footprint is behind.
    stance.heightM += heightM - pitchRad * rig.p.chassis.comBodyM.x;
    stance.pitchRad += pitchRad;
    stance.rollRad += rollRad;
  }
  return false;
}

/**
 * The force and the two moments that are out of balance, each over the springs' stiffness against it. Tyres that hold
 * still turn each wheel's load into a push straight up.
 */
function towardsBalance({ p, state, corners }: Rig, yawRad: number): Stance {
  const excess = { heave: -p.chassis.massKg * GRAVITY_MPS2, pitch: 0, roll: 0 };
  const stiffness = { heave: 0, pitch: 0, roll: 0 };
  for (const corner of corners) {
    const { state: wheel, p: spring } = corner;
    const bumped = FULL_DROOP_M - wheel.extensionM > spring.travelM;
    const rateNPerM = spring.rateNPerM + (bumped ? spring.bumpRateNPerM : 0);
    stiffness.heave += rateNPerM;
    stiffness.pitch += rateNPerM * square(spring.mountFromComM.x);
    stiffness.roll += (rateNPerM + 2 * spring.barRateNPerM) * square(spring.mountFromComM.y);
    if (!wheel.grounded) continue;

    loadSpring(corner);
    wheel.loadN = corner.springN;
    const upN = wheel.loadN / corner.ray.normalZ;
    const [eastM, northM] = [wheel.contactM.x - state.comM.x, wheel.contactM.y - state.comM.y];
    excess.heave += upN;
    excess.pitch += upN * (eastM * cos(yawRad) + northM * sin(yawRad));
    excess.roll += upN * (northM * cos(yawRad) - eastM * sin(yawRad));
  }
  return {
    heightM: excess.heave / stiffness.heave,
    pitchRad: excess.pitch / stiffness.pitch,
    rollRad: excess.roll / stiffness.roll,
  };
}

/** Yaw, then pitch with the nose up, then roll with the left side up. */
function orient(rig: Rig, yawRad: number, pitchRad: number, rollRad: number): void {
  const [cy, sy, cp, sp, cr, sr] = [yawRad, -pitchRad, rollRad].flatMap((angle) => [cos(angle / 2), sin(angle / 2)]);
  const { orientation } = rig.state;
  orientation.w = cy * cp * cr + sy * sp * sr;
  orientation.x = cy * cp * sr - sy * sp * cr;
  orientation.y = cy * sp * cr + sy * cp * sr;
  orientation.z = sy * cp * cr - cy * sp * sr;
  readPose(rig);
}
