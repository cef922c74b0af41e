/** One advance of the Ranger's mechanics, with the controls already set. */
import type { FarmState } from '../world/farm-state.ts';
import type { Conditions, World } from '../world/world.ts';
import { beginChassisStep, integrateChassis, trackTravel } from './chassis.ts';
import { clampBelt, shiftCvt } from './cvt.ts';
import { commitDriveline, loosenDriveline, prepareDriveline, solveDriveline } from './driveline.ts';
import { fireEngine } from './engine.ts';
import { bookStep, closeLedger } from './ledger.ts';
import type { Rig } from './rig.ts';
import { carry, findGround, hang, layContactAxes, pressGround, reachGround, sink } from './suspension.ts';
import { findTraction } from './traction.ts';
import { recordTyre, relaxTyre, warmStartTyre } from './tyre.ts';

const MAX_SWEEPS = 24;
/** After brakes and clutches have changed their grip this often in one solve, the sweeps are going round in circles. */
const MAX_REGIME_CHANGES = 2;
/** A sweep that changes no tyre's force by more than this per kilogram of vehicle, about 6 N, is the last. */
const SETTLED_MPS2 = 0.005;

export function advanceMechanics(rig: Rig, world: World, conditions: Conditions, farm: FarmState | null): void {
  beginChassisStep(rig);
  probeGround(rig, world, conditions, farm);
  touchGround(rig);
  fireEngine(rig);
  shiftCvt(rig);
  clampBelt(rig);
  prepareDriveline(rig);
  solveImpulses(rig);

  bookStep(rig);
  for (let i = 0; i < rig.state.groundedWheels; i++) recordTyre(rig, rig.touching[i]);
  commitDriveline(rig);
  integrateChassis(rig);
  trackTravel(rig);
  closeLedger(rig);
}

// Each stage takes all four wheels before the next begins. A stage is a chain of divisions and square roots that wait on
// each other, and in a short loop the processor overlaps one wheel's chain with the next one's.

function probeGround(rig: Rig, world: World, conditions: Conditions, farm: FarmState | null): void {
  const { state, corners } = rig;
  state.offMap = false;
  for (let i = 0; i < 4; i++) corners[i].near = findGround(rig, corners[i], world);
  for (let i = 0; i < 4; i++) if (corners[i].near) world.surfaceAt(corners[i].surface, conditions, farm, i);
  for (let i = 0; i < 4; i++) if (corners[i].near) pressGround(rig, corners[i]);
}

function touchGround(rig: Rig): void {
  const { state, corners, touching } = rig;
  let count = 0;
  for (let i = 0; i < 4; i++) {
    const corner = corners[i];
    if (corner.near) sink(rig, corner);
    corner.state.grounded = corner.near && reachGround(rig, corner);
    if (corner.state.grounded) touching[count++] = corner;
    else hang(corner);
  }
  state.groundedWheels = count;
  for (let i = 0; i < count; i++) layContactAxes(rig, touching[i]);
  for (let i = 0; i < count; i++) carry(rig, touching[i]);
  for (let i = 0; i < count; i++) findTraction(rig, touching[i]);
  for (let i = 0; i < count; i++) warmStartTyre(rig, touching[i]);
}

/**
 * Block Gauss-Seidel: each tyre in turn against the driveline as it stands, and then the driveline exactly. The driveline
 * goes last, so a brake that holds leaves its wheel at exactly zero even if the sweeps run out.
 */
function solveImpulses(rig: Rig): void {
  const { corners, drive } = rig;
  const settledNs = SETTLED_MPS2 * rig.p.chassis.massKg * rig.dt;
  solveDriveline(rig);
  for (let sweep = 0, changes = 0; sweep < MAX_SWEEPS; sweep++) {
    const { regime } = drive;
    if (changes > MAX_REGIME_CHANGES) loosenDriveline(rig);
    rig.changeNs = 0;
    for (let i = 0; i < corners.length; i++) if (corners[i].gripNs > 0) relaxTyre(rig, corners[i]);
    solveDriveline(rig);
    if (drive.regime !== regime) changes++;
    else if (rig.changeNs < settledNs) break;
  }
}
