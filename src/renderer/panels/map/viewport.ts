import { clamp } from '../../../core/math/scalar.ts';
import type { Bounds } from '../../../core/world/surface-map.ts';
import type { Camera } from '../../model/map.ts';
import type { Size } from '../../ui/index.ts';

export interface Point {
  readonly xM: number;
  readonly yM: number;
}

/** The place in the middle of the map, and its scale. North is up. */
export type Viewport = Camera & Size;
export type Pixel = readonly [x: number, y: number];

const MIN_PX_PER_M = 0.0005;
const MAX_PX_PER_M = 120;
/** Room for the vehicle at either end of its path. */
const FIT_MARGIN_M = 3.5;
/** Clear of the tools above and the scale below. */
const FIT_MARGIN_PX = 28;
const LEGEND_PX = 150;

export function toPixel(view: Viewport, { xM, yM }: Point): Pixel {
  return [view.width / 2 + (xM - view.xM) * view.pxPerM, view.height / 2 - (yM - view.yM) * view.pxPerM];
}

export function toPoint(view: Viewport, [x, y]: Pixel): Point {
  return { xM: view.xM + (x - view.width / 2) / view.pxPerM, yM: view.yM - (y - view.height / 2) / view.pxPerM };
}

export function boundsOf(view: Viewport): Bounds {
  const [halfX, halfY] = [view.width / 2 / view.pxPerM, view.height / 2 / view.pxPerM];
  return { westM: view.xM - halfX, eastM: view.xM + halfX, southM: view.yM - halfY, northM: view.yM + halfY };
}

export function boundsAround(points: Iterable<Point>): Bounds {
  const bounds = { westM: Infinity, eastM: -Infinity, southM: Infinity, northM: -Infinity };
  for (const { xM, yM } of points) {
    if (!Number.isFinite(xM + yM)) continue;
    bounds.westM = Math.min(bounds.westM, xM);
    bounds.eastM = Math.max(bounds.eastM, xM);
    bounds.southM = Math.min(bounds.southM, yM);
    bounds.northM = Math.max(bounds.northM, yM);
  }
  return bounds.westM === Infinity ? { westM: 0, eastM: 0, southM: 0, northM: 0 } : bounds;
}

/** Shows all of `bounds`, to the left of the legend if there is one. */
export function fit({ westM, eastM, southM, northM }: Bounds, { width, height }: Size, legend: boolean): Camera {
  const rightPx = legend ? LEGEND_PX : 0;
  const scale = (px: number, spanM: number): number =>
    Math.max(px - 2 * FIT_MARGIN_PX, px / 3) / (spanM + 2 * FIT_MARGIN_M);
  const fitting = Math.min(scale(width - rightPx, eastM - westM), scale(height, northM - southM));
  const pxPerM = clamp(fitting, MIN_PX_PER_M, MAX_PX_PER_M);
  return { xM: (westM + eastM + rightPx / pxPerM) / 2, yM: (southM + northM) / 2, pxPerM };
}

/** Magnifies by `factor`, and keeps `anchor` where it is on the screen. */
export function zoomAbout({ xM, yM, pxPerM }: Camera, anchor: Point, factor: number): Camera {
  const zoomed = clamp(pxPerM * factor, MIN_PX_PER_M, MAX_PX_PER_M);
  const kept = pxPerM / zoomed;
  return { xM: anchor.xM + (xM - anchor.xM) * kept, yM: anchor.yM + (yM - anchor.yM) * kept, pxPerM: zoomed };
}

export function panBy({ xM, yM, pxPerM }: Camera, [right, down]: Pixel): Camera {
  return { xM: xM - right / pxPerM, yM: yM + down / pxPerM, pxPerM };
}

/** The index of the point nearest to a pixel, or -1 if none is within reach. */
export function pointNear(view: Viewport, points: readonly Point[], [x, y]: Pixel, reachPx: number): number {
  let [nearest, leastPx] = [-1, reachPx];
  points.forEach((point, index) => {
    const [pointX, pointY] = toPixel(view, point);
    const distancePx = Math.hypot(pointX - x, pointY - y);
    if (distancePx < leastPx) [nearest, leastPx] = [index, distancePx];
  });
  return nearest;
}
