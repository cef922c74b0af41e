/** Puts a freshly cleared Ranger on the ground. */
import { atan, cos, sin } from '../math/elementary.ts';
import { clamp } from '../math/scalar.ts';
import type { Conditions, World } from '../world/world.ts';
import { readPose, rotateToWorld } from './chassis.ts';
import { readGearRatio } from './cvt.ts';
import { readTorqueCurve } from './engine.ts';
import { openLedger } from './ledger.ts';
import type { Rig } from './rig.ts';
import { findGround, pressGround, reachGround } from './suspension.ts';

const DROP_M = 0.2;

export interface Placement {
  readonly xM: number;
  readonly yM: number;
  readonly yawRad: number;
  readonly speedMps: number;
  readonly settled: boolean;
}

export function place(rig: Rig, world: World, conditions: Conditions, at: Placement): void {
  const { p, state, corners } = rig;
  const [fl, fr, rl, rr] = restHeights(rig, world, conditions, at);
  if (at.settled) {
    // The plane that best fits the four, with any twist shared out.
    const climb = (fl + fr - rl - rr) / (2 * p.chassis.wheelbaseM);
    const bank = (fl + rl - fr - rr) / (2 * (p.wheels[0].mountBodyM.y + p.wheels[2].mountBodyM.y));
    const pitchRad = atan(climb);
    orient(rig, at.yawRad, pitchRad, atan(bank * cos(pitchRad)));
  } else {
    orient(rig, at.yawRad, 0, 0);
  }

  Object.assign(state.comM, p.chassis.comBodyM);
  rotateToWorld(rig, state.comM);
  state.comM.x += at.xM;
  state.comM.y += at.yM;
  state.comM.z += at.settled ? (rl + rr) / 2 : Math.max(fl, fr, rl, rr) + DROP_M;
  for (const corner of corners) corner.state.droopReachM = p.chassis.comBodyM.z + corner.p.sagM;
  findGround(rig, world);
  reachGround(rig);
  setRolling(rig, at.speedMps);
  openLedger(rig);
}

/** Sinks each wheel under its static load, and returns the heights of the ruts' bottoms. */
function restHeights(rig: Rig, world: World, conditions: Conditions, at: Placement): number[] {
  for (const { p, state, surface } of rig.corners) {
    const { x, y } = p.mountBodyM;
    surface.xM = at.xM + x * cos(at.yawRad) - y * sin(at.yawRad);
    surface.yM = at.yM + x * sin(at.yawRad) + y * cos(at.yawRad);
    world.surfaceAt(surface, conditions);
    state.loadN = p.staticLoadN;
  }
  pressGround(rig);
  return rig.corners.map(({ state, surface, press }) => {
    state.sinkageM = press.sinkageM;
    return world.heightAt(surface.xM, surface.yM) - state.sinkageM;
  });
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
