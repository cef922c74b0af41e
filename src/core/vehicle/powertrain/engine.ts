import { clamp } from '../../math/scalar.ts';
import type { Rig } from '../rig.ts';

/** The rev limiter aims to reach its speed in no less than this, which keeps it from hunting. */
const LIMITER_S = 0.05;
/** The road-speed limiter fades the throttle out over this band, centred on its speed. */
const SPEED_LIMIT_BAND_MPS = 0.4;

/** Sets `fullTorqueNm` from the curve, which is level beyond its ends. */
export function readTorqueCurve({ p, state }: Rig): void {
  const { curveRadPerS: speeds, curveTorqueNm: torques } = p.engine;
  const { speedRadPerS } = state.engine;
  let i = 1;
  while (i < speeds.length - 1 && speeds[i] < speedRadPerS) i++;
  const share = clamp((speedRadPerS - speeds[i - 1]) / (speeds[i] - speeds[i - 1]), 0, 1);
  state.engine.fullTorqueNm = torques[i - 1] + share * (torques[i] - torques[i - 1]);
}

/**
 * Burns this step's fuel. A closed throttle passes a fixed flow of air, so the gas's torque falls as 1 / speed and meets
 * friction at idle. That holds the idle with no governor, and brakes above it.
 */
export function fireEngine(rig: Rig): void {
  const { p, state, drive, dt } = rig;
  const { frictionNm, idleRadPerS, limitRadPerS, inertiaKgM2 } = p.engine;
  const speedLimitMps = rig.gearRatio < 0 ? p.engine.reverseLimitMps : p.engine.speedLimitMps;
  const { engine } = state;
  readTorqueCurve(rig);

  const allowed = 0.5 + (speedLimitMps - Math.abs(rig.startTwist.vx)) * (1 / SPEED_LIMIT_BAND_MPS);
  const throttle = Math.max(0, Math.min(rig.throttleShare, allowed));
  const closedNm = (frictionNm * idleRadPerS) / engine.speedRadPerS;
  const askedNm = closedNm + throttle * (engine.fullTorqueNm + frictionNm - closedNm);
  const headroomNm = (inertiaKgM2 * (limitRadPerS - engine.speedRadPerS)) / Math.max(dt, LIMITER_S);
  const indicatedNm = Math.max(0, Math.min(askedNm, frictionNm + state.cvt.torqueNm + headroomNm));

  engine.torqueNm = indicatedNm - frictionNm;
  drive.indicatedNms = indicatedNm * dt;
  drive.engineNms = inertiaKgM2 * engine.speedRadPerS + engine.torqueNm * dt;
}
