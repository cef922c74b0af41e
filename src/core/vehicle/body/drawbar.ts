import type { Rig } from '../rig.ts';

/**
 * An implement's draught: a steady pull at the hitch, along the body and against its travel. Like the soil that causes
 * it, it can hold the Ranger still but never moves it. Call it with the last step's tyre forces already applied.
 */
export function pullDrawbar(rig: Rig): void {
  const { p, twist, mobility, dt } = rig;
  const { pullN, aboveComM, leftOfComM } = p.drawbar;
  const hitchMps = twist.vx + aboveComM * twist.wy - leftOfComM * twist.wz;
  const perKg = mobility.vx + aboveComM * aboveComM * mobility.wy + leftOfComM * leftOfComM * mobility.wz;
  const pushNs = (rig.drawbarNs = Math.max(-pullN * dt, Math.min(pullN * dt, -hitchMps / perKg)));
  twist.vx += mobility.vx * pushNs;
  twist.wy += mobility.wy * aboveComM * pushNs;
  twist.wz -= mobility.wz * leftOfComM * pushNs;
}

/** Books its work, at the hitch's mean speed over the step. */
export function bookDrawbar({ p, state, twist, startTwist: start, drawbarNs }: Rig): void {
  const { aboveComM, leftOfComM } = p.drawbar;
  const twiceMps = twist.vx + start.vx + aboveComM * (twist.wy + start.wy) - leftOfComM * (twist.wz + start.wz);
  state.energy.drawbarJ -= (drawbarNs * twiceMps) / 2;
}
