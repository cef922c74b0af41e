/** The ground as a picture: surfaces, damp, standing water, shading and contours. */
import { roundUp } from '../../../core/analysis/ticks.ts';
import { clamp } from '../../../core/math/scalar.ts';
import { Facet, OFF_MAP } from '../../../core/world/terrain.ts';
import { SurfaceSample, type World } from '../../../core/world/world.ts';
import { css, mix, surfaceColor, WATER, type Rgb } from '../../ground/palette.ts';
import { fillPlot } from './draw-site.ts';
import { boundsOf, toPixel, type Viewport } from './viewport.ts';

type Theme = 'light' | 'dark';

/** All that the picture of the ground depends on, besides the view. */
export interface Backdrop {
  readonly world: World;
  readonly soilWater: number;
  readonly theme: Theme;
  /** The height between contours. 0 on level ground. */
  readonly contourM: number;
}

/** A picture of more than the view, which serves until the view leaves it or is zoomed. */
interface Relief extends Backdrop {
  readonly view: Viewport;
  readonly image: OffscreenCanvas;
}

const OVERSCAN = 1.3;
const MAX_SAMPLES = 360_000;
const ZOOM_TOLERANCE = 1.35;
/** Contours on ground of typical steepness are at least this far apart. */
const CONTOUR_GAP_PX = 26;

/** By surface class, washed towards the page's own colour so that the runs' lines stand out. Level asphalt is a mere backdrop. */
export function surfaceColors({ theme, world }: Backdrop): Rgb[] {
  const asphaltWash = world.terrain.grid === null ? 0.84 : 0.55;
  const page: Rgb = theme === 'light' ? [255, 255, 255] : [24, 28, 33];
  return world.surfaces.map((surface) =>
    mix(surfaceColor(surface), page, surface.name === 'asphalt' ? asphaltWash : 0.42),
  );
}

let relief: Relief | undefined;

export function drawRelief(context: CanvasRenderingContext2D, view: Viewport, backdrop: Backdrop): void {
  const { world, contourM } = backdrop;
  if (world.terrain.grid === null && contourM === 0) {
    const colors = surfaceColors(backdrop);
    context.fillStyle = css(colors[world.map.classes[0]]);
    context.fillRect(0, 0, view.width, view.height);
    for (const plot of world.plots.toReversed()) {
      fillPlot(context, view, plot, colors[world.surfaces.findIndex(({ name }) => name === plot.plan.surface)]);
    }
    return;
  }
  if (!relief || !serves(relief, backdrop, view)) {
    const detail = Math.min(1, Math.sqrt(MAX_SAMPLES / (view.width * view.height)) / OVERSCAN);
    const [width, height] = [view.width, view.height].map((px) => Math.ceil(px * OVERSCAN * detail));
    relief = paint(backdrop, { ...view, width, height, pxPerM: view.pxPerM * detail });
  }
  const { westM, northM } = boundsOf(relief.view);
  const scale = view.pxPerM / relief.view.pxPerM;
  const [x, y] = toPixel(view, { xM: westM, yM: northM });
  context.drawImage(relief.image, x, y, relief.view.width * scale, relief.view.height * scale);
}

function serves(last: Relief, { world, soilWater, theme, contourM }: Backdrop, view: Viewport): boolean {
  const [have, need] = [boundsOf(last.view), boundsOf(view)];
  return (
    last.world === world &&
    last.soilWater === soilWater &&
    last.theme === theme &&
    last.contourM === contourM &&
    have.westM <= need.westM &&
    have.eastM >= need.eastM &&
    have.southM <= need.southM &&
    have.northM >= need.northM &&
    have.eastM - have.westM < (need.eastM - need.westM) * OVERSCAN * ZOOM_TOLERANCE
  );
}

export function contourInterval(world: World, pxPerM: number): number {
  const slope = typicalSlope(world);
  return slope === 0 ? 0 : roundUp(Math.max(0.1, (slope * CONTOUR_GAP_PX) / pxPerM));
}

/** The mean steepness of the ground, from a sparse sample. */
function typicalSlope(world: World): number {
  const { grid } = world.terrain;
  const [widthM, depthM] = grid ? [grid.columns * grid.cellXM, grid.rows * grid.cellYM] : [0, 0];
  const facet = new Facet();
  const slopes = Array.from({ length: 400 }).flatMap((_, i) => {
    facet.xM = (widthM * ((i % 20) - 9.5)) / 20;
    facet.yM = (depthM * (Math.floor(i / 20) - 9.5)) / 20;
    world.terrain.locate(facet);
    return facet.triangle === OFF_MAP ? [] : [Math.hypot(facet.slopeX, facet.slopeY)];
  });
  return slopes.reduce((sum, slope) => sum + slope, 0) / Math.max(slopes.length, 1);
}

function paint(backdrop: Backdrop, view: Viewport): Relief {
  const { world, theme, contourM } = backdrop;
  const { width, height, pxPerM } = view;
  const { westM, northM } = boundsOf(view);
  const shading = 0.06 / Math.max(typicalSlope(world), 0.03);
  const colors = surfaceColors(backdrop);
  const contourInk = theme === 'light' ? -0.16 : 0.3;
  const [facet, sample, pixels] = [new Facet(), new SurfaceSample(), new ImageData(width, height)];

  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      sample.xM = facet.xM = westM + (x + 0.5) / pxPerM;
      sample.yM = facet.yM = northM - (y + 0.5) / pxPerM;
      world.terrain.locate(facet);
      if (facet.triangle === OFF_MAP) continue;
      world.surfaceAt(sample, backdrop);

      // Lit from the north-west, as maps are.
      let light = 1 + clamp(shading * (facet.slopeX - facet.slopeY), -0.22, 0.16);
      if (sample.template.soaks) light -= 0.45 * (sample.soilWater - backdrop.soilWater);
      if (contourM > 0) light += contourInk * contourCover(facet, contourM, pxPerM);
      const flooded =
        sample.waterDepthM > 0 ? Math.min(0.55 + 1.2 * sample.waterDepthM, 40 * sample.waterDepthM, 0.9) : 0;
      const color = colors[sample.surfaceClass];
      for (let i = 0; i < 3; i++) pixels.data[at + i] = color[i] * light * (1 - flooded) + WATER[i] * flooded;
      pixels.data[at + 3] = 255;
    }
  }
  const image = new OffscreenCanvas(width, height);
  image.getContext('2d')!.putImageData(pixels, 0, 0);
  return { ...backdrop, view, image };
}

/** How much of a pixel the nearest contour covers. Each lies just below a round height, where level ground tends to be. */
function contourCover({ zM, slopeX, slopeY }: Facet, contourM: number, pxPerM: number): number {
  const level = zM / contourM + 0.01;
  const offPx =
    (Math.abs(level - Math.round(level)) * contourM * pxPerM) / Math.sqrt(slopeX * slopeX + slopeY * slopeY);
  return offPx < 1 ? 1 - offPx : 0;
}
