/** Reads the files that describe a scenario's ground, and checks that they belong together. */
import { InputError, type Problem } from '../../core/errors.ts';
import { unknownSurfaces } from '../../core/scenario/rules.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import { keyOf } from '../../core/scenario/settings.ts';
import { shapeUses, type Survey, type Surveyed } from '../../core/scenario/survey.ts';
import type { Origin } from '../../core/world/earth.ts';
import { readGroundTable } from '../../core/world/soil.ts';
import { readSoilsFile } from './soils.ts';

interface SurveyOptions {
  readonly locate: (path: string, key: string) => string;
  /** A file that it names too is not read again. */
  readonly earlier: Surveyed | undefined;
  readonly terrainOrigin: Origin | undefined;
  readonly warnings: Problem[];
}

/** Undefined where there was nothing to keep. */
export async function loadSurvey(scenario: Scenario, options: SurveyOptions): Promise<Survey | undefined> {
  const { locate, earlier, terrainOrigin, warnings } = options;
  const { world } = scenario;
  const known = earlier?.scenario.world.crs === world.crs ? (earlier?.survey?.files ?? []) : [];
  const files: Survey['files'][number][] = [];
  let ignoringCrs = 0;
  for (const { key, file } of shapeUses(scenario)) {
    if (files.some((each) => each.file === file)) continue;
    let shapes = known.find((each) => each.file === file)?.shapes;
    if (!shapes) {
      const { readShapeFile } = await import('../shapes/shape-file.ts');
      const read = await readShapeFile(locate(file, key), world.crs);
      shapes = read.shapes;
      warnings.push(...read.warnings);
      if (!read.tookCrs) ignoringCrs++;
    }
    files.push({ file, shapes });
  }
  if (world.crs !== undefined && files.length > 0 && ignoringCrs === files.length) {
    const message =
      'This has no effect: it places only eastings and northings whose file names no map. Latitude and longitude are taken as WGS 84.';
    warnings.push({ key: 'world.crs', message });
  }

  let soils = earlier?.scenario.world.soils === world.soils ? earlier?.survey?.soils : undefined;
  if (world.soils !== undefined) {
    soils ??= readSoilsFile(locate(world.soils, 'world.soils'));
    const names = readGroundTable(soils).surfaces.map(({ name }) => name);
    const unknown = [...unknownSurfaces(world, names)];
    if (unknown.length > 0)
      throw new InputError(unknown.map(({ path, message }) => ({ key: keyOf(path), message: String(message) })));
  }
  if (files.length === 0 && !soils && !terrainOrigin) return undefined;
  return { files, ...(terrainOrigin && { terrainOrigin }), ...(soils && { soils }) };
}
