/** The rubber-belt transmission and the gearbox behind it. */
import { clamp } from '../../math/scalar.ts';
import { Gear } from '../command.ts';
import type { Rig } from '../rig.ts';

/** Sets `rig.gearRatio`: the gearbox and final drive together, negative in Reverse and 0 in Park and Neutral. */
export function readGearRatio(rig: Rig): void {
  const { highRatio, lowRatio, reverseRatio } = rig.p.driveline;
  const { gear } = rig.state;
  rig.gearRatio =
    gear === Gear.low ? lowRatio : gear === Gear.high ? highRatio : gear === Gear.reverse ? -reverseRatio : 0;
}

/** The sheaves move towards the ratio that would hold the engine at its shift speed, which rises with the throttle. */
export function shiftCvt({ p, state, dt, gearRatio, drive, throttleShare: throttle }: Rig): void {
  const { lightShiftRadPerS, fullShiftRadPerS, lowRatio, highRatio, lagS, backshiftLagS } = p.cvt;
  const { cvt, wheels } = state;
  const settledRadPerS = lightShiftRadPerS + throttle * throttle * (fullShiftRadPerS - lightShiftRadPerS);
  cvt.shiftRiseRadPerS2 = (settledRadPerS - cvt.shiftRadPerS) / (backshiftLagS + dt);
  cvt.shiftRadPerS += cvt.shiftRiseRadPerS2 * dt;
  const drivenRadPerS = Math.max(1e-6, (gearRatio * (wheels[2].spinRadPerS + wheels[3].spinRadPerS)) / 2);
  const target = clamp(cvt.shiftRadPerS / drivenRadPerS, highRatio, lowRatio);
  cvt.ratio += ((target - cvt.ratio) * dt) / (lagS + dt);
  drive.ratio = cvt.ratio * gearRatio;
}

/** Flyweights squeeze the belt with the square of engine speed. They let go before it can drag the engine to a stall. */
export function clampBelt({ p, state, dt, drive }: Rig): void {
  const { engageRadPerS: engage, firmRadPerS: firm, firmTorqueNm } = p.cvt;
  const speed = state.engine.speedRadPerS;
  const squeezeNm = (firmTorqueNm * (speed * speed - engage * engage)) / (firm * firm - engage * engage);
  state.cvt.capacityNm = drive.ratio === 0 ? 0 : Math.max(0, squeezeNm);
  const spareNms = drive.engineNms - p.engine.inertiaKgM2 * engage;
  drive.capacityNms = Math.max(0, Math.min(state.cvt.capacityNm * dt, spareNms));
  // An engine braking system is a one-way bearing under the belt, through which the wheels can always turn the engine.
  drive.overrunNms = Math.max(drive.capacityNms, drive.ratio === 0 ? 0 : p.cvt.engineBrakingNm * dt);
}
