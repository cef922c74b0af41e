/** One advance of the Ranger's mechanics, with the controls already set. */
import type { FarmState } from '../world/farm-state.ts';
import type { Conditions, World } from '../world/world.ts';
import { beginChassisStep, integrateChassis, trackTravel } from './body/chassis.ts';
import { detectCollision } from './body/collision.ts';
import { bookDrawbar, pullDrawbar } from './body/drawbar.ts';
import { readPose } from './body/pose.ts';
import { layContactAxes, measureContacts, pushContacts } from './tyres/contacts.ts';
import { clampBelt, shiftCvt } from './powertrain/cvt.ts';
import { commitDriveline, loosenDriveline, prepareDriveline, solveDriveline } from './powertrain/driveline.ts';
import { fireEngine } from './powertrain/engine.ts';
import { bookStep, closeLedger } from './ledger.ts';
import type { Rig } from './rig.ts';
import { Collision } from './state.ts';
import { carry, findGround, pressGround, reachGround, sampleSurfaces, sink } from './body/suspension.ts';
import { findTraction } from './tyres/traction.ts';
import { recordTyres, relaxTyre, warmStartTyres } from './tyres/tyre.ts';

/**
 * One or two are usual. A loosened driveline takes hundreds when light wheels brake a heavy vehicle in a long step, and a
 * solve cut short leaves a tyre pushing the wrong way.
 */
const MAX_SWEEPS = 400;
/** After brakes and clutches have changed their grip this often in one solve, the sweeps are going round in circles. */
const MAX_REGIME_CHANGES = 2;
/** A sweep that changes no tyre's force by more than this per kilogram of vehicle, about 6 N, is the last. */
const SETTLED_MPS2 = 0.005;
/** A loosened sweep moves only a little of the way, so it must change less before it counts as the last. */
const LOOSE_SHARE = 0.1;

export function advanceMechanics(rig: Rig, world: World, conditions: Conditions, farm: FarmState | null): void {
  const { p, state } = rig;
  if (state.collision !== Collision.none) return;
  beginChassisStep(rig);
  findGround(rig, world);
  sampleSurfaces(rig, world, conditions, farm);
  pressGround(rig);
  sink(rig);
  reachGround(rig);
  if (p.corrections.collisions) detectCollision(rig, world);
  // The step is not taken, so gravity's share of it is undone.
  if (state.collision !== Collision.none) return readPose(rig);
  layContactAxes(rig);
  carry(rig);
  findTraction(rig);
  warmStartTyres(rig);
  pushContacts(rig);
  const pulls = p.drawbar.pullN > 0;
  if (pulls) pullDrawbar(rig);

  fireEngine(rig);
  shiftCvt(rig);
  clampBelt(rig);
  prepareDriveline(rig);
  solveImpulses(rig);

  measureContacts(rig);
  bookStep(rig);
  if (pulls) bookDrawbar(rig);
  recordTyres(rig);
  commitDriveline(rig);
  integrateChassis(rig);
  trackTravel(rig);
  closeLedger(rig);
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
    const loose = changes > MAX_REGIME_CHANGES;
    if (loose) loosenDriveline(rig);
    rig.changeNs = 0;
    for (let i = 0; i < corners.length; i++) if (corners[i].gripNs > 0) relaxTyre(rig, corners[i]);
    solveDriveline(rig);
    if (drive.regime !== regime) changes++;
    else if (rig.changeNs < (loose ? LOOSE_SHARE * settledNs : settledNs)) break;
  }
}
