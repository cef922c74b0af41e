/** The body has no shape, so past these points its rays would lift it over anything, with energy from nowhere. */
import type { World } from '../../world/world.ts';
import { FULL_DROOP_M } from '../parameters/resolve.ts';
import type { Corner, Rig } from '../rig.ts';
import { Collision } from '../state.ts';

/** The cosine of 45 degrees. */
const STEEP_COSINE = 0.707;
/** Of its radius: a tyre pressed this far beyond the bump stop is down to the rim. */
const RIM_SHARE = 0.5;

/** Sets `state.collision`. Call it once the wheels have reached for the ground, and before any is loaded. */
export function detectCollision(rig: Rig, world: World): void {
  const { p, state, corners } = rig;
  const rimM = FULL_DROOP_M - RIM_SHARE * p.tyres.radiusM;
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i];
    if (corner.normal.z < STEEP_COSINE && meetsBank(rig, corner, world)) state.collision = Collision.bank;
    else if (corner.state.extensionM < rimM - corner.p.travelM) state.collision ||= Collision.landing;
  }
}

/** A tyre climbs a kerb, however steep. What rises above its axle within its own radius stops it. */
function meetsBank({ p, state: { velocityMps } }: Rig, { normal, ray }: Corner, world: World): boolean {
  const { radiusM } = p.tyres;
  const { xM, yM, normalX, normalY, normalZ } = ray;
  const touches = normal.z !== 0 && ray.distanceM < radiusM + FULL_DROOP_M;
  const closing = velocityMps.x * normalX + velocityMps.y * normalY < 0;
  if (!(touches && closing && normalZ < STEEP_COSINE)) return false;
  const uphill = -radiusM / Math.sqrt(normalX * normalX + normalY * normalY);
  return world.heightAt(xM + uphill * normalX, yM + uphill * normalY) - world.heightAt(xM, yM) > radiusM;
}
