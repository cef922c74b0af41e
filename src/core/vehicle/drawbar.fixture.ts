/** A drawbar test of the whole Ranger, and Brixius' equations written out afresh to judge it by. */
import { TestDrive, type DriveOptions } from './drive.fixture.ts';
import type { PolarisParameters } from './parameters.ts';

export const CONE_INDICES_KPA = [1800, 900, 450, 200];

/** Gross traction and motion resistance ratios of a bias-ply tyre 0.66 m across, deflected by 15%. */
function brixius(coneIndexKpa: number, loadN: number, widthM: number, slip: number): { gtr: number; mrr: number } {
  const bn = (((1000 * coneIndexKpa * widthM * 0.66) / loadN) * (1 + 5 * 0.15)) / (1 + (3 * widthM) / 0.66);
  return {
    gtr: 0.88 * (1 - Math.exp(-0.1 * bn)) * (1 - Math.exp(-7.5 * slip)) + 0.04,
    mrr: 1 / bn + 0.04 + (0.5 * Math.max(0, slip)) / Math.sqrt(bn),
  };
}

/** What those equations say the Ranger pulls in AWD. Its front wheels are towed until the rear turn 1.2 times as fast. */
export function predictedPullN(p: PolarisParameters, coneIndexKpa: number, rearSlip: number): number {
  const frontSlip = 1 - 1.2 * (1 - rearSlip);
  return p.wheels.reduce((sumN, { staticLoadN, widthM }, i) => {
    const { gtr, mrr } = brixius(coneIndexKpa, staticLoadN, widthM, i < 2 ? frontSlip : rearSlip);
    // A towed wheel has no torque, and so no gross traction.
    return sumN + staticLoadN * (Math.max(0, gtr) - mrr);
  }, 0);
}

/** Cruises with its wheels at 2 m/s on even soil, held back at ground level so that no load moves between the axles. */
export class Drawbar extends TestDrive {
  pullN = 0;

  constructor(coneIndexKpa: number, options: DriveOptions = {}) {
    super({ surface: 'loam', speedMps: 2, marks: false, ...options });
    const surfaceAt = this.world.surfaceAt.bind(this.world);
    this.world.surfaceAt = (sample, conditions) => {
      surfaceAt(sample, conditions);
      sample.coneIndexPa = 1000 * coneIndexKpa;
    };
    this.reset();
  }

  override step(): void {
    const { massKg, comBodyM, inertiaKgM2 } = this.polaris.parameters().chassis;
    this.state.velocityMps.x -= (this.pullN * this.dt) / massKg;
    this.state.angularVelocityRadPerS.y += (this.pullN * this.dt * comBodyM.z) / inertiaKgM2.y;
    this.polaris.refresh();
    super.step({ speedMps: 2 });
  }

  rearSlip(): number {
    return this.state.wheels[2].slip;
  }
}

/** Raises the pull in even stages to what 40% slip should give, and notes the slip at the end of each. */
export function measureDrawbar(
  coneIndexKpa: number,
  stages: number,
): { slip: number; pullN: number; predictedN: number }[] {
  const drawbar = new Drawbar(coneIndexKpa);
  const p = drawbar.polaris.parameters();
  const stageN = predictedPullN(p, coneIndexKpa, 0.4) / stages;
  return Array.from({ length: stages }, (_, stage) => {
    drawbar.run(10, (timeS) => void (drawbar.pullN = stageN * (stage + Math.min(1, timeS))));
    const slip = drawbar.rearSlip();
    return { slip, pullN: drawbar.pullN, predictedN: predictedPullN(p, coneIndexKpa, slip) };
  });
}
