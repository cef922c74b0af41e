/** How large a grid's cells are on the ground, and what its heights are counted in. The two are settled apart. */
import { metresPerDegree } from '../../core/world/earth.ts';
import { FOOT_M, refuse, type Crs, type Placement, type Raster } from './raster.ts';

type SettledCrs = Crs & { readonly unit: number };
export type Warn = (message: string) => void;

/** No survey has cells this small in metres, and none that can be driven on has them larger in degrees. */
const MAX_DEGREE_CELL = 0.01;
/** UTM and national grids stay within this, and their metres are kept, as a surveyor keeps them. */
const NEGLIGIBLE_STRETCH = 0.005;
/** This makes a diagonal 1% too long or too short. */
const NEGLIGIBLE_SKEW_DEG = 1.15;

const UNIT_NAMES: readonly (readonly [RegExp, number])[] = [
  [/^(m|met(er|re)s?)$/, 1],
  [/^(dm|decimet(er|re)s?)$/, 0.1],
  [/^(cm|centimet(er|re)s?)$/, 0.01],
  [/^(mm|millimet(er|re)s?)$/, 0.001],
  [/^(km|kilomet(er|re)s?)$/, 1000],
  [/^(international|intl)?(ft|foot|feet)(international|intl)?$/, FOOT_M],
  [/^(us(survey)?(ft|foot|feet)|(ft|foot|feet)us(survey)?)$/, 1200 / 3937],
];

function middleOf({ columns, rows }: Raster, { cornerX, cornerY, cellX, cellY }: Placement): [number, number] {
  return [cornerX + (columns * cellX) / 2, cornerY - (rows * cellY) / 2];
}

/** The file's own system, or a guess at its unit where it has none. */
export function settleCrs(raster: Raster, placement: Placement, warn: Warn): SettledCrs {
  const { crs } = raster;
  if (crs?.unit !== undefined) return { ...crs, unit: crs.unit };
  const [x, y] = middleOf(raster, placement);
  const small = Math.abs(placement.cellX) < MAX_DEGREE_CELL && Math.abs(x) <= 360 && Math.abs(y) <= 90;
  const angular = small || (crs?.angular ?? false);
  if (crs) {
    warn(
      `Its coordinate system gives no unit that Furrow knows, so cells are read as ${angular ? 'degrees' : 'metres'}.`,
    );
  }
  return { ...crs, angular, unit: 1 };
}

/** From column to column and from row to row, at the middle of the grid. */
export async function cellSizeM(raster: Raster, placement: Placement, crs: SettledCrs, warn: Warn): Promise<number[]> {
  const [x, y] = middleOf(raster, placement);
  let unitM = [crs.unit, crs.unit];
  if (crs.angular) {
    unitM = metresPerDegree(y * crs.unit).map((metres) => metres * crs.unit);
  } else if (crs.definition !== undefined) {
    const measured = (await import('./projection.ts')).measureUnit(crs.definition, x, y);
    if (!measured) warn('Furrow cannot place it on the earth, so its cells keep the size that they have on its map.');
    else if (measured.unitM.some((metres) => Math.abs(metres / crs.unit - 1) > NEGLIGIBLE_STRETCH))
      ({ unitM } = measured);
    if (measured && measured.skewDeg > NEGLIGIBLE_SKEW_DEG) {
      warn(
        `Its rows and columns are ${measured.skewDeg.toFixed(0)}° from square on the ground, so lengths and slopes are wrong. Turn it into UTM with gdalwarp.`,
      );
    }
  }
  return [Math.abs(placement.cellX) * unitM[0], Math.abs(placement.cellY) * unitM[1]];
}

/** From the vertical system or the band's own unit. With neither, heights share the unit of the cells. */
export function heightUnitM(file: string, { unitName = '' }: Raster, crs: SettledCrs, warn: Warn): number {
  const remedy = 'Name the right unit, as in: gdal_edit.py -units m FILE';
  const plainName = unitName.toLowerCase().replace(/[^a-z]/g, '');
  const namedM = UNIT_NAMES.find(([name]) => name.test(plainName))?.[1];
  const statedM = crs.heightUnitM;
  if (statedM && namedM && Math.abs(Math.abs(statedM) / namedM - 1) > 1e-3) {
    const units = `Its heights are labelled "${unitName}", but its coordinate system counts them in units of ${statedM} m.`;
    refuse(file, `${units} ${remedy}, or correct the system with -a_srs.`);
  }
  const knownM = statedM ?? namedM;
  if (knownM !== undefined) return knownM;

  const assumedM = crs.angular ? 1 : crs.unit;
  const assumed = assumedM === 1 ? 'metres' : `units of ${Number(assumedM.toPrecision(4))} m, like its cells`;
  if (unitName !== '')
    warn(`"${unitName.slice(0, 40)}" is no unit of height, so they are read in ${assumed}. ${remedy}`);
  else if (assumedM !== 1) warn(`It gives its heights no unit, so they are read in ${assumed}. ${remedy}`);
  return assumedM;
}
