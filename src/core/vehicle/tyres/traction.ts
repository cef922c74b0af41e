/** What the ground offers a loaded tyre in one step: grip, motion resistance and the drag of standing water. */
import { applyExp } from '../../math/elementary.ts';
import type { Corner, Rig } from '../rig.ts';

/** Only keeps 0 / 0 away. A tyre held at this rolling speed creeps a tenth of a millimetre in a fortnight. */
const LEAST_ROLLING_MPS = 1e-9;
/** A slow tyre's side force lags by no more than this. A parked one is then rigid, and does not rock on its side walls. */
const LONGEST_RELAXATION_S = 0.25;
/** Friction falls from its peak to its sliding value between this slip and 1. */
const PEAK_SLIP = 0.3;

export function findTraction(rig: Rig): void {
  const { touching, dt } = rig;
  const { radiusM, relaxationLengthM } = rig.p.tyres;
  const perS = 1 / dt;
  for (let i = 0; i < rig.state.groundedWheels; i++) {
    const corner = touching[i];
    const { state, forward, left, surface } = corner;
    const treadMps = Math.abs(state.spinRadPerS) * radiusM;
    corner.rollingMps = Math.max(treadMps, Math.abs(forward.startMps), Math.abs(left.startMps), LEAST_ROLLING_MPS);
    const slowM = corner.rollingMps * LONGEST_RELAXATION_S;
    corner.relaxationMps = (slowM < relaxationLengthM ? slowM : relaxationLengthM) * perS;
    if (surface.soil === null) gripFirmGround(rig, corner);
    else gripSoil(rig, corner);
    corner.soilDragLimitNs += corner.rutGrade * state.loadN * dt;
    corner.waterForwardNs = corner.waterLeftNs = 0;
    if (surface.waterDepthM > 0) wade(rig, corner);
  }
}

/** What is left of the peak friction at the tyre's slip. */
function frictionShare({ state, surface }: Corner): number {
  if (state.combinedSlip <= PEAK_SLIP) return 1;
  const sliding = Math.min(1, (state.combinedSlip - PEAK_SLIP) * (1 / (1 - PEAK_SLIP)));
  return 1 - sliding * (1 - surface.template.slidingShare);
}

function gripFirmGround({ p, dt }: Rig, corner: Corner): void {
  const { state, surface } = corner;
  const loadNs = state.loadN * dt;
  const { unloadedSlipStiffness, slipStiffnessPerN, leastSlipStiffness } = corner.p;
  corner.gripNs = loadNs * surface.friction * frictionShare(corner);
  const stiffness = unloadedSlipStiffness - slipStiffnessPerN * state.loadN;
  corner.slipStiffness = stiffness > leastSlipStiffness ? stiffness : leastSlipStiffness;
  corner.rollingNms = loadNs * Math.max(0, surface.template.rolling + p.tyres.extraRolling) * p.tyres.radiusM;
  corner.soilDragLimitNs = 0;
}

/**
 * Brixius (1987), with the mobility number Bn = cone index times `brixiusAreaM2` over the load W:
 *
 *   gross traction / W    = peak (1 - exp(-a Bn)) (1 - exp(-m s)) + r0
 *   motion resistance / W = q / Bn + 0.5 s / sqrt(Bn) + r0
 *
 * r0 is in both and remains at zero slip, so it is a torque against the spin. The rest of the resistance acts on the body.
 *
 * He fitted driven tyres, whose lugs dig down to fresh soil. One that brakes, skids sideways or stands only smears the
 * top, so for the share of its slip that is not driving, the soil's friction takes the place of his peak.
 */
function gripSoil({ p, dt, operand }: Rig, corner: Corner): void {
  const { state, surface } = corner;
  const { peakTraction, a, m, r0, q } = p.ground;
  const bearingN = surface.coneIndexPa * corner.p.brixiusAreaM2;
  const inverseBn = state.loadN / bearingN;
  const loadNs = state.loadN * dt;
  operand.value = (-a * bearingN) / state.loadN;
  const { soilSlides } = p.corrections;
  const locked = soilSlides && state.spinRadPerS === 0;
  const drivingSlip = locked ? 0 : Math.max(0, state.spinRadPerS < 0 ? -state.slip : state.slip);
  let peak = peakTraction;
  if (soilSlides && drivingSlip < state.combinedSlip) {
    const friction = surface.friction * frictionShare(corner);
    peak = friction + ((peakTraction - friction) * drivingSlip) / state.combinedSlip;
  }
  corner.gripNs = loadNs * peak * (1 - applyExp(operand).value);
  corner.slipStiffness = m;
  corner.rollingNms = loadNs * Math.max(0, r0 + p.tyres.extraRolling) * p.tyres.radiusM;
  corner.soilDragLimitNs = loadNs * (q * inverseBn + 0.5 * drivingSlip * Math.sqrt(inverseBn));
}

/** What it takes to roll a wheel steadily over the ground that it last sampled, without slip. */
export function motionResistanceN({ p }: Rig, { state: { loadN }, surface, p: wheel }: Corner): number {
  if (surface.soil === null) return loadN * (surface.template.rolling + p.tyres.extraRolling);
  return (
    loadN * (p.ground.r0 + p.tyres.extraRolling + (p.ground.q * loadN) / (surface.coneIndexPa * wheel.brixiusAreaM2))
  );
}

/** Drag on the tyre's wetted face, measured from the rut's bottom, and on a quarter of the body's once the floor is wet. */
function wade(rig: Rig, corner: Corner): void {
  const { chassis, tyres, waterDrag } = rig.p;
  const { forward, left } = corner;
  const depthM = corner.surface.waterDepthM + corner.state.sinkageM;
  const tyreM2 = waterDrag.tyreCd * corner.p.widthM * Math.min(depthM, 2 * tyres.radiusM);
  const bodyM2 = (waterDrag.bodyCd * chassis.widthM * Math.max(0, depthM - chassis.clearanceM)) / 4;
  const speedMps = Math.sqrt(forward.startMps * forward.startMps + left.startMps * left.startMps);
  // However deep and fast, four wheels together can do no more than stop the vehicle.
  const mostKg = 0.25 / Math.max(forward.perKg, left.perKg);
  const sweptKg = Math.min(0.5 * waterDrag.densityKgM3 * (tyreM2 + bodyM2) * speedMps * rig.dt, mostKg);
  corner.waterForwardNs = -sweptKg * forward.startMps;
  corner.waterLeftNs = -sweptKg * left.startMps;
}
