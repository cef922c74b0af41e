/** The map in words: its legend, and the ground under the pointer. */
import { fixed } from '../../../core/numbers.ts';
import { describePosition, toDegrees, type Origin } from '../../../core/world/earth.ts';
import { RUT_CELLS, RUT_UNIT_M, TILE_M, tileKey } from '../../../core/world/tile.ts';
import { SurfaceSample } from '../../../core/world/world.ts';
import type { LegendEntry } from '../../ground/legend.tsx';
import type { Marks } from '../../ground/marks.ts';
import { cropColor, CRUSHED, css, GROUNDS, RUT, WATER } from '../../ground/palette.ts';
import { formatValue } from '../../ui/index.ts';
import { DEEP_RUT_M } from './draw-ground.ts';
import { surfaceColors, type Backdrop } from './relief.ts';
import { boundsOf, type Point, type Viewport } from './viewport.ts';

const LEGEND_SAMPLES = 48;
const CONTOUR_FILL = 'repeating-linear-gradient(120deg, transparent 0 4px, var(--border-strong) 4px 5px)';

const inked = (line: string): string => `${line} center / 100% 1.5px no-repeat`;
export const ROUTE_LEGEND: readonly LegendEntry[] = [
  { label: 'Route: row', fill: inked('linear-gradient(var(--text), var(--text))') },
  { label: 'Route: turn', fill: inked('repeating-linear-gradient(to right, var(--text) 0 3px, transparent 3px 5px)') },
];

function inWords(name: string): string {
  return name[0].toUpperCase() + name.slice(1).replaceAll('-', ' ');
}

/** Lists only the ground that is in view. */
export function legendOf(backdrop: Backdrop, view: Viewport, { tiles }: Marks): LegendEntry[] {
  const { world } = backdrop;
  const { westM, eastM, southM, northM } = boundsOf(view);
  const [classes, fields, sample] = [new Set<number>(), new Set<number>(), new SurfaceSample()];
  let flooded = false;
  for (let i = 0; i < LEGEND_SAMPLES * LEGEND_SAMPLES; i++) {
    sample.xM = westM + ((eastM - westM) * (i % LEGEND_SAMPLES)) / LEGEND_SAMPLES;
    sample.yM = southM + ((northM - southM) * Math.floor(i / LEGEND_SAMPLES)) / LEGEND_SAMPLES;
    if (!world.contains(sample.xM, sample.yM)) continue;
    world.surfaceAt(sample, backdrop);
    classes.add(sample.surfaceClass);
    fields.add(sample.field);
    flooded ||= sample.waterDepthM > 0;
  }

  const planted = [...world.map.fields, ...world.plots.map(({ plan }) => plan)].flatMap(({ crop }, i) =>
    crop && fields.has(i + 1) ? crop : [],
  );
  const crops = new Map(
    planted.map((crop) => [crop.name, { label: inWords(crop.name), fill: css(cropColor(crop), 0.8) }]),
  );
  const marked = [...tiles.values()];
  const colors = surfaceColors(backdrop);
  const rutFill = `linear-gradient(to right, ${css(RUT, 0.25)}, ${css(RUT)}), ${css(GROUNDS.sand)}`;
  return [
    ...world.surfaces.map(({ name }, i) => classes.has(i) && { label: inWords(name), fill: css(colors[i]) }),
    ...crops.values(),
    backdrop.contourM > 0 && { label: `Contours, ${formatValue(backdrop.contourM, 'm')} apart`, fill: CONTOUR_FILL },
    flooded && { label: 'Standing water', fill: css(WATER) },
    marked.some(({ ruts }) => ruts.some(Boolean)) && {
      label: `Ruts, to ${DEEP_RUT_M * 100} cm or more`,
      fill: rutFill,
    },
    marked.some(({ crushed }) => crushed.some(Boolean)) && { label: 'Crushed crop', fill: css(CRUSHED) },
  ].filter((entry) => !!entry);
}

function rutAt({ tiles }: Marks, { xM, yM }: Point): number {
  const [east, north] = [xM, yM].map((m) => Math.floor(m / TILE_M));
  const [column, row] = [xM / TILE_M - east, yM / TILE_M - north].map((share) => Math.floor(share * RUT_CELLS));
  return (tiles.get(tileKey(east, north))?.ruts[row * RUT_CELLS + column] ?? 0) * RUT_UNIT_M;
}

export function describePoint(backdrop: Backdrop, marks: Marks, point: Point, origin: Origin | null): string {
  const { world } = backdrop;
  const place = `${fixed(point.xM, 1)}, ${fixed(point.yM, 1)} m`;
  if (!world.contains(point.xM, point.yM)) return `${place} · off the map`;
  const sample = Object.assign(new SurfaceSample(), { xM: point.xM, yM: point.yM });
  world.surfaceAt(sample, backdrop);
  const rutM = rutAt(marks, point);
  return [
    place,
    origin && describePosition(toDegrees(origin, point.xM, point.yM), 6),
    `height ${fixed(world.heightAt(point.xM, point.yM), 2)} m`,
    world.plots[sample.field - 1]?.plan.name,
    inWords(world.surfaces[sample.surfaceClass].name),
    sample.soil && `soil water ${fixed(sample.soilWater, 2)}`,
    sample.soil && `cone index ${formatValue(sample.coneIndexPa / 1000, 'kPa', 3)}`,
    sample.waterDepthM > 0 && `under ${formatValue(100 * sample.waterDepthM, 'cm', 2)} of water`,
    rutM > 0 && `rut ${formatValue(1000 * rutM, 'mm', 2)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
