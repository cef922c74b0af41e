import { ZERO } from '../math/scalar.ts';
import { FarmStamp, STAMP_COUNT } from '../world/farm-state.ts';
import type { Rig } from './rig.ts';

/** What one step did. Keep one and pass it to each step. */
export class PolarisStepInfo {
  crushedByWheelsM2 = ZERO;
  crushedByBodyM2 = ZERO;
  /** The surface map's class and field under each wheel: -1 and 0 in the air. */
  readonly wheelClass = [-1, -1, -1, -1];
  readonly wheelField = [0, 0, 0, 0];
  /** Wheels on the ground. */
  grounded = 0;
  /** Four tyres, then the body. A wheel in the air is not `touching`. */
  readonly stamps = Array.from({ length: STAMP_COUNT }, () => new FarmStamp());
  /** How many of them were applied: all, or none without a farm. */
  stampCount = 0;
}

/** Fills in what the wheels stand on. */
export function describeGround({ state, corners }: Rig, info: PolarisStepInfo): void {
  info.grounded = state.groundedWheels;
  for (let i = 0; i < corners.length; i++) {
    const { state: wheel, surface } = corners[i];
    info.wheelClass[i] = wheel.grounded ? surface.surfaceClass : -1;
    info.wheelField[i] = wheel.grounded ? surface.field : 0;
  }
}

/** Fills in where the tyres and the body are. */
export function placeStamps({ p, state, corners, forward }: Rig, stamps: readonly FarmStamp[]): void {
  for (let i = 0; i < corners.length; i++) {
    const { state: wheel, p: tyre } = corners[i];
    const stamp = stamps[i];
    stamp.touching = wheel.grounded;
    stamp.xM = wheel.contactM.x;
    stamp.yM = wheel.contactM.y;
    stamp.widthM = tyre.widthM;
    stamp.depthM = wheel.sinkageM;
  }

  const { comBodyM, wheelbaseM, lengthM, widthM, clearanceM } = p.chassis;
  const body = stamps[corners.length];
  const scale = 1 / Math.sqrt(forward.x * forward.x + forward.y * forward.y + 1e-12);
  const aheadM = wheelbaseM / 2 - comBodyM.x;
  body.touching = state.groundedWheels > 0;
  body.headingX = forward.x * scale;
  body.headingY = forward.y * scale;
  body.xM = state.comM.x + aheadM * body.headingX + comBodyM.y * body.headingY;
  body.yM = state.comM.y + aheadM * body.headingY - comBodyM.y * body.headingX;
  body.lengthM = lengthM;
  body.widthM = widthM;
  body.clearanceM = Math.max(0, clearanceM - (state.wheels[0].sinkageM + state.wheels[1].sinkageM) / 2);
}
