import { ZERO } from '../math/scalar.ts';
import type { SurfaceSample } from './world.ts';

/** A loaded tyre. Keep one for each wheel, and pass it to `sinkTyre`. */
export class TyrePress {
  loadN = ZERO;
  diameterM = ZERO;
  maxSinkageM = ZERO;
  /** Maclaurin's wheel numeric N is the cone index times this, over the load. */
  bearingM2 = ZERO;

  /** The result: how far the bottom of this wheel's rut lies below the undisturbed ground. */
  sinkageM = ZERO;

  /** `deflectionRatio` is deflection over section height. */
  fit(tyre: Readonly<Record<'widthM' | 'radiusM' | 'deflectionRatio' | 'maxSinkageM', number>>): this {
    const { widthM, radiusM, deflectionRatio, maxSinkageM } = tyre;
    this.diameterM = 2 * radiusM;
    this.maxSinkageM = maxSinkageM;
    this.bearingM2 = (widthM * this.diameterM * Math.sqrt(deflectionRatio)) / (1 + widthM / (2 * this.diameterM));
    return this;
  }
}

/**
 * Maclaurin's first pass, z1 = 0.224 D / N^1.25, joined to the rut already there by the multi-pass law,
 * z = (rut^a + z1^a)^(1/a).
 */
export function sinkTyre(tyre: TyrePress, surface: SurfaceSample): void {
  const { soil, rutM } = surface;
  if (soil === null || tyre.loadN <= 0) {
    tyre.sinkageM = rutM;
    return;
  }

  const inverseN = tyre.loadN / (surface.coneIndexPa * tyre.bearingM2);
  tyre.sinkageM = 0.224 * tyre.diameterM * inverseN * Math.sqrt(Math.sqrt(inverseN));
  if (rutM > 0) joinRut(tyre, surface, soil.passExponent);
  tyre.sinkageM = Math.min(tyre.sinkageM, tyre.maxSinkageM);
}

/** The deeper of the two times (1 + ratio^a)^(1/a), for `a` of 2, 3 or 4, at a fraction of the cost of two powers. */
function joinRut(tyre: TyrePress, { rutM }: SurfaceSample, a: number): void {
  const deeperM = Math.max(rutM, tyre.sinkageM);
  const ratio = Math.min(rutM, tyre.sinkageM) / deeperM;
  const squared = ratio * ratio;
  if (a === 2) {
    tyre.sinkageM = deeperM * Math.sqrt(1 + squared);
  } else if (a === 4) {
    tyre.sinkageM = deeperM * Math.sqrt(Math.sqrt(1 + squared * squared));
  } else {
    // One step of Halley's method from a close guess is right to a part in a million.
    const cube = 1 + squared * ratio;
    const guess = 0.72 + 0.28 * cube;
    const guessCubed = guess * guess * guess;
    tyre.sinkageM = deeperM * ((guess * (guessCubed + 2 * cube)) / (2 * guessCubed + cube));
  }
}
