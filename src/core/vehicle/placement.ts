/** Puts a freshly cleared Ranger on the ground. */
import { cos, sin } from '../math/elementary.ts';
import { clamp } from '../math/scalar.ts';
import { sinkTyre } from '../world/sinkage.ts';
import type { Conditions, World } from '../world/world.ts';
import { readPose, rotateToWorld } from './body/pose.ts';
import { Gear } from './command.ts';
import { presetLoad } from './dbw/ulc.ts';
import { readGearRatio } from './powertrain/cvt.ts';
import { readTorqueCurve } from './powertrain/engine.ts';
import { openLedger } from './ledger.ts';
import { steerWheels } from './tyres/ackermann.ts';
import { motionResistanceN } from './tyres/traction.ts';
import type { Rig } from './rig.ts';
import { fitPlane, settle, stand, type Spot } from './body/stance.ts';

const DROP_M = 0.2;

interface Placement extends Spot {
  readonly speedMps: number;
  readonly settled: boolean;
}

export function place(rig: Rig, world: World, conditions: Conditions, at: Placement): void {
  const { p, corners } = rig;
  for (const corner of corners) corner.state.droopReachM = p.chassis.comBodyM.z + corner.p.sagM;
  const heightsM = restHeights(rig, world, conditions, at);
  if (at.settled) {
    const onPlane = fitPlane(rig, heightsM);
    if (!settle(rig, world, at, { ...onPlane })) stand(rig, world, at, onPlane);
    if (at.speedMps === 0 && rig.state.gear !== Gear.neutral) holdOnSlope(rig);
  } else {
    stand(rig, world, at, { heightM: Math.max(...heightsM) + DROP_M, pitchRad: 0, rollRad: 0 });
  }
  if (at.settled && p.corrections.ulcKeepsLoad) {
    presetLoad(
      rig,
      corners.reduce((sumN, corner) => sumN + motionResistanceN(rig, corner), p.drawbar.pullN),
    );
  }
  setRolling(rig, at.speedMps);
  openLedger(rig);
}

/** What a vehicle is in the middle of doing. */
export type UnderWay = Readonly<
  Partial<Record<'yawRateRadPerS' | 'steeringDeg' | 'throttlePercent' | 'brakePercent', number>>
>;

/** For a Ranger that has just been placed. It turns about its rear axle. */
export function setUnderWay(rig: Rig, { yawRateRadPerS, steeringDeg, throttlePercent, brakePercent }: UnderWay): void {
  const { p, state, corners, left, up } = rig;
  const { steering, throttle, brake } = state.dbw;
  if (throttlePercent) throttle.outputPercent = throttle.limitedPercent = throttlePercent;
  if (brakePercent) brake.outputPercent = brake.limitedPercent = brakePercent;
  if (steeringDeg) {
    steering.angleDeg = clamp(steeringDeg, -p.steering.wheelLockDeg, p.steering.wheelLockDeg);
    steerWheels(rig);
  }
  if (!yawRateRadPerS) return;
  for (const axis of ['x', 'y', 'z'] as const) {
    state.angularVelocityRadPerS[axis] = yawRateRadPerS * up[axis];
    state.velocityMps[axis] += yawRateRadPerS * p.chassis.comBodyM.x * left[axis];
  }
  for (const corner of corners) corner.state.spinRadPerS -= (yawRateRadPerS * corner.p.mountBodyM.y) / p.tyres.radiusM;
  readPose(rig);
  openLedger(rig);
}

/** Sinks each wheel under its static load, and returns the heights of the ruts' bottoms. */
function restHeights({ corners }: Rig, world: World, conditions: Conditions, at: Spot): number[] {
  return corners.map(({ p, state, surface, press }) => {
    const { x, y } = p.mountBodyM;
    surface.xM = at.xM + x * cos(at.yawRad) - y * sin(at.yawRad);
    surface.yM = at.yM + x * sin(at.yawRad) + y * cos(at.yawRad);
    world.surfaceAt(surface, conditions);
    press.loadN = state.loadN = p.staticLoadN;
    sinkTyre(press, surface);
    state.sinkageM = press.sinkageM;
    return world.heightAt(surface.xM, surface.yM) - state.sinkageM;
  });
}

/**
 * What stands in gear on a slope has its brakes on. The pressure fades unless it is commanded, so it starts at twice the
 * need, which lasts until a prompt first command.
 */
function holdOnSlope({ p, state, forward }: Rig): void {
  const needPercent = Math.abs(forward.z) * p.brakes.percentPerG;
  if (needPercent > 0) state.dbw.brake.outputPercent = Math.min(100, 2 * needPercent + p.brakes.pedal.deadBandPercent);
}

/** Spins up the wheels, and the engine as if the belt gripped at light throttle. */
function setRolling(rig: Rig, speedMps: number): void {
  const { p, state } = rig;
  state.velocityMps.x = speedMps;
  rotateToWorld(rig, state.velocityMps);
  readPose(rig);
  state.maxSpeedMps = Math.abs(speedMps);
  state.dbw.ulc.referenceMps = speedMps;
  for (const wheel of state.wheels) wheel.spinRadPerS = speedMps / p.tyres.radiusM;

  readGearRatio(rig);
  const drivenRadPerS = Math.max(0, (rig.gearRatio * speedMps) / p.tyres.radiusM);
  state.cvt.shiftRadPerS = p.cvt.lightShiftRadPerS;
  state.cvt.ratio = clamp(p.cvt.lightShiftRadPerS / drivenRadPerS, p.cvt.highRatio, p.cvt.lowRatio);
  state.engine.speedRadPerS = clamp(state.cvt.ratio * drivenRadPerS, p.engine.idleRadPerS, p.engine.limitRadPerS);
  readTorqueCurve(rig);
}
