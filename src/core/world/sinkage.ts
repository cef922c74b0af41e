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

/** Sets the tyre's sinkage in the ground as it is, with any rut. */
export function sinkTyre(tyre: TyrePress, surface: SurfaceSample): void {
  pressFreshGround(tyre, surface);
  joinRut(tyre, surface);
}

/** Maclaurin's first pass, z1 = 0.224 D / N^1.25. */
export function pressFreshGround(tyre: TyrePress, { soil, coneIndexPa }: SurfaceSample): void {
  const inverseN = soil === null ? 0 : tyre.loadN / (coneIndexPa * tyre.bearingM2);
  tyre.sinkageM = 0.224 * tyre.diameterM * inverseN * Math.sqrt(Math.sqrt(inverseN));
}

/** The multi-pass law, z = (rut^a + z1^a)^(1/a), up to the cap. With `a` of 2, 3 or 4 it needs no powers. */
export function joinRut(tyre: TyrePress, { soil, rutM }: SurfaceSample): void {
  const deeperM = Math.max(rutM, tyre.sinkageM);
  let growth = 1;
  if (soil !== null && rutM > 0) {
    const ratio = Math.min(rutM, tyre.sinkageM) / deeperM;
    const squared = ratio * ratio;
    if (soil.passExponent === 2) {
      growth = Math.sqrt(1 + squared);
    } else if (soil.passExponent === 4) {
      growth = Math.sqrt(Math.sqrt(1 + squared * squared));
    } else {
      // One step of Halley's method from a close guess gives the cube root to a part in a million.
      const cube = 1 + squared * ratio;
      const guess = 0.72 + 0.28 * cube;
      const guessCubed = guess * guess * guess;
      growth = (guess * (guessCubed + 2 * cube)) / (2 * guessCubed + cube);
    }
  }
  tyre.sinkageM = Math.min(deeperM * growth, tyre.maxSinkageM);
}
