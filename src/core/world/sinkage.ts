import type { SurfaceSample } from './world.ts';

/** A loaded tyre. Keep one for each wheel, and pass it to `sinkTyre`. */
export class TyrePress {
  loadN = 0;
  widthM = 0;
  diameterM = 0;
  /** Deflection over section height. */
  deflectionRatio = 0;
  maxSinkageM = 0;

  /** The result: how far the bottom of this wheel's rut lies below the undisturbed ground. */
  sinkageM = 0;
}

/**
 * Maclaurin's first pass, z1 = 0.224 D / N^1.25 with N = (CI b D / W) sqrt(deflection ratio) / (1 + b / 2D), joined to
 * the rut already there by the multi-pass law, z = (rut^a + z1^a)^(1/a).
 */
export function sinkTyre(tyre: TyrePress, surface: SurfaceSample): void {
  const { soil, rutM } = surface;
  const { loadN, widthM, diameterM, deflectionRatio } = tyre;
  if (soil === null || loadN <= 0 || deflectionRatio <= 0) {
    tyre.sinkageM = rutM;
    return;
  }

  const numeric =
    (surface.coneIndexPa * widthM * diameterM * Math.sqrt(deflectionRatio)) / (loadN * (1 + widthM / (2 * diameterM)));
  const firstPassM = (0.224 * diameterM) / (numeric * Math.sqrt(Math.sqrt(numeric)));
  const deeperM = Math.max(rutM, firstPassM);
  const ratio = rutM === 0 ? 0 : Math.min(rutM, firstPassM) / deeperM;
  tyre.sinkageM = Math.min(deeperM * passGain(ratio, soil.passExponent), tyre.maxSinkageM);
}

/** (1 + ratio^a)^(1/a) for a ratio from 0 to 1 and `a` of 2, 3 or 4, at a fraction of the cost of two powers. */
function passGain(ratio: number, a: number): number {
  const squared = ratio * ratio;
  if (a === 2) return Math.sqrt(1 + squared);
  if (a === 4) return Math.sqrt(Math.sqrt(1 + squared * squared));
  // One step of Halley's method from a close guess is right to a part in a million.
  const cube = 1 + squared * ratio;
  const guess = 0.72 + 0.28 * cube;
  const guessCubed = guess * guess * guess;
  return (guess * (guessCubed + 2 * cube)) / (2 * guessCubed + cube);
}
