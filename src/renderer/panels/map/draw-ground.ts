/** What lies on the relief: crop rows, ruts, crushed crop, the grid and the scale. */
import { roundUp } from '../../../core/analysis/ticks.ts';
import { CROP_CELLS, RUT_CELLS, RUT_UNIT_M, TILE_M, type Tile } from '../../../core/world/tile.ts';
import type { Marks } from '../../ground/marks.ts';
import { cropColor, CRUSHED, css, RUT } from '../../ground/palette.ts';
import { resolveColor } from '../../theme/theme.ts';
import { formatValue } from '../../ui/index.ts';
import type { Backdrop } from './relief.ts';
import { boundsOf, toPixel, type Viewport } from './viewport.ts';

/** Rows closer than this would shimmer, so they become an even tint. */
export const MIN_ROW_GAP_PX = 4;
/** A rut this deep is drawn at full strength. */
export const DEEP_RUT_M = 0.05;

export function drawCrops(context: CanvasRenderingContext2D, view: Viewport, { world }: Backdrop): void {
  const visible = boundsOf(view);
  context.save();
  // Only onto ground, and not beyond the map's edge.
  context.globalCompositeOperation = 'source-atop';
  for (const { bounds, crop } of world.map.fields) {
    if (!crop) continue;
    const { westM, eastM, southM, northM } = bounds ?? visible;
    const [left, top] = toPixel(view, { xM: Math.max(westM, visible.westM), yM: Math.min(northM, visible.northM) });
    const [right, bottom] = toPixel(view, { xM: Math.min(eastM, visible.eastM), yM: Math.max(southM, visible.southM) });
    if (left >= right || top >= bottom) continue;

    const [gapPx, rowPx] = [crop.rowSpacingM * view.pxPerM, crop.rowWidthM * view.pxPerM];
    const striped = gapPx >= MIN_ROW_GAP_PX && rowPx < gapPx;
    context.fillStyle = css(cropColor(crop), striped ? 0.7 : 0.2 + (0.4 * rowPx) / gapPx);
    if (!striped) {
      context.fillRect(left, top, right - left, bottom - top);
      continue;
    }
    const firstTop = toPixel(view, { xM: 0, yM: 0 })[1] - rowPx / 2;
    for (let y = firstTop + Math.floor((top - firstTop) / gapPx) * gapPx; y < bottom; y += gapPx) {
      const from = Math.max(y, top);
      context.fillRect(left, from, right - left, Math.max(0, Math.min(y + rowPx, bottom) - from));
    }
  }
  context.restore();
}

export function drawMarks(context: CanvasRenderingContext2D, view: Viewport, { tiles }: Marks): void {
  if (tiles.size === 0) return;
  const pixels = new ImageData(view.width, view.height);
  for (const tile of tiles.values()) paintTile(pixels, view, tile);
  const image = new OffscreenCanvas(view.width, view.height);
  image.getContext('2d')!.putImageData(pixels, 0, 0);
  context.drawImage(image, 0, 0);
}

function paintTile({ data, width, height }: ImageData, view: Viewport, tile: Tile): void {
  const [left, bottom] = toPixel(view, { xM: tile.east * TILE_M, yM: tile.north * TILE_M });
  const sidePx = TILE_M * view.pxPerM;
  for (let y = Math.max(0, Math.floor(bottom - sidePx) + 1); y <= bottom && y < height; y++) {
    const row = Math.min(Math.floor(((bottom - y) / sidePx) * CROP_CELLS), CROP_CELLS - 1);
    for (let x = Math.max(0, Math.ceil(left)); x < left + sidePx && x < width; x++) {
      const column = Math.min(Math.floor(((x - left) / sidePx) * CROP_CELLS), CROP_CELLS - 1);
      const rutM = tile.ruts[(row >> 1) * RUT_CELLS + (column >> 1)] * RUT_UNIT_M;
      const crushed = tile.isCrushed(column, row);
      if (rutM === 0 && !crushed) continue;
      const depth = rutM === 0 ? 0 : 0.25 + 0.7 * Math.sqrt(Math.min(rutM / DEEP_RUT_M, 1));
      const rutShare = crushed ? depth * 0.35 : 1;
      const at = 4 * (y * width + x);
      for (let i = 0; i < 3; i++) data[at + i] = CRUSHED[i] + (RUT[i] - CRUSHED[i]) * rutShare;
      data[at + 3] = 255 * (crushed ? 0.85 : depth);
    }
  }
}

/** A grid, and a scale bar one square long. */
export function drawGrid(context: CanvasRenderingContext2D, view: Viewport): void {
  const { westM, eastM, southM, northM } = boundsOf(view);
  const squareM = roundUp(56 / view.pxPerM);
  const squarePx = squareM * view.pxPerM;
  const multiples = (fromM: number, toM: number): number[] => {
    const first = Math.ceil(fromM / squareM);
    return Array.from({ length: Math.floor(toM / squareM) - first + 1 }, (_, i) => (first + i) * squareM);
  };

  context.save();
  context.fillStyle = context.strokeStyle = resolveColor('var(--text)');
  context.globalAlpha = 0.08;
  for (const xM of multiples(westM, eastM))
    context.fillRect(Math.round(toPixel(view, { xM, yM: 0 })[0]), 0, 1, view.height);
  for (const yM of multiples(southM, northM))
    context.fillRect(0, Math.round(toPixel(view, { xM: 0, yM })[1]), view.width, 1);

  context.globalAlpha = 1;
  context.font = `11px ${resolveColor('var(--font)')}`;
  const y = view.height - 10.5;
  context.stroke(new Path2D(`M10.5 ${y - 4}v4h${Math.round(squarePx)}v-4`));
  context.fillText(squareM < 1000 ? formatValue(squareM, 'm') : formatValue(squareM / 1000, 'km'), 15, y - 4);
  context.restore();
}
