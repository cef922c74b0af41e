import { applyTan } from '../../math/elementary.ts';
import type { Corner, Rig } from '../rig.ts';

/**
 * Points the front wheels. The equivalent bicycle turns about a centre L / tan(angle) to the side of the rear axle, and
 * a wheel at y points along its own circle about it: tan = L / (L / tan(angle) - y).
 */
export function steerWheels(rig: Rig): void {
  const { p, state, corners, operand } = rig;
  const { angleDeg, playDeg } = state.dbw.steering;
  operand.value = (angleDeg - playDeg - p.steering.offsetDeg) * p.steering.roadRadPerDeg;
  rig.bicycleTan = applyTan(operand).value;
  steerWheel(rig, corners[0]);
  steerWheel(rig, corners[1]);
}

function steerWheel({ p, bicycleTan }: Rig, corner: Corner): void {
  const { wheelbaseM } = p.chassis;
  const wheelTan =
    (wheelbaseM * bicycleTan) / (wheelbaseM - p.steering.ackermannShare * corner.p.mountBodyM.y * bicycleTan);
  corner.steerCos = 1 / Math.sqrt(1 + wheelTan * wheelTan);
  corner.steerSin = wheelTan * corner.steerCos;
  corner.state.steerTan = wheelTan;
}
