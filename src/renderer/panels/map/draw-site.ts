/** The user's own fields, and the route that scores the run. */
import type { Course } from '../../../core/route/course.ts';
import { boundsOf as boundsOfPoints } from '../../../core/world/outline.ts';
import { toRows, type Plot } from '../../../core/world/plot.ts';
import { cropColor, css, type Rgb } from '../../ground/palette.ts';
import { resolveColor } from '../../theme/theme.ts';
import { MIN_ROW_GAP_PX } from './draw-ground.ts';
import { lineThrough } from './draw-runs.ts';
import { boundsOf, toPixel, type Point, type Viewport } from './viewport.ts';

const ARROW_GAP_PX = 160;
const CHEVRON = new Path2D('M-3 -3.5L2 0L-3 3.5');

function outlineOf(view: Viewport, { outline }: Plot): Path2D {
  const path = new Path2D();
  for (const ring of outline.rings) path.addPath(lineThrough(view, [...ring, ring[0]]));
  return path;
}

/** For ground that is one colour otherwise. A relief has the fields' soils in it already. */
export function fillPlot(context: CanvasRenderingContext2D, view: Viewport, plot: Plot, color: Rgb): void {
  context.fillStyle = css(color);
  context.fill(outlineOf(view, plot), 'evenodd');
}

export function drawPlots(context: CanvasRenderingContext2D, view: Viewport, plots: readonly Plot[]): void {
  if (plots.length === 0) return;
  const sheet = new OffscreenCanvas(context.canvas.width, context.canvas.height).getContext('2d')!;
  context.save();
  context.strokeStyle = resolveColor('var(--text)');
  for (const plot of plots) {
    const outline = outlineOf(view, plot);
    if (plot.plan.crop) {
      sheet.reset();
      sheet.scale(devicePixelRatio, devicePixelRatio);
      sow(sheet, view, plot, outline);
      context.globalAlpha = 1;
      context.drawImage(sheet.canvas, 0, 0, view.width, view.height);
    }
    context.globalAlpha = 0.55;
    context.stroke(outline);
  }
  context.restore();
}

/** Rows across the whole field, and then the headland rubbed out with a stroke along the boundary. */
function sow(sheet: OffscreenCanvasRenderingContext2D, view: Viewport, { plan }: Plot, outline: Path2D): void {
  const { rows, headlandM } = plan;
  const { rowSpacingM, rowWidthM } = plan.crop!;
  const striped = rowSpacingM * view.pxPerM >= MIN_ROW_GAP_PX && rowWidthM < rowSpacingM;
  sheet.clip(outline, 'evenodd');
  sheet.fillStyle = css(cropColor(plan.crop!), striped ? 0.7 : 0.2 + (0.4 * rowWidthM) / rowSpacingM);
  if (striped) {
    const { westM, eastM, southM, northM } = boundsOf(view);
    const corners = [westM, eastM].flatMap((xM) => [southM, northM].map((yM) => toRows(rows, { xM, yM })));
    const seen = boundsOfPoints(corners);
    sheet.save();
    sheet.translate(...toPixel(view, rows));
    sheet.scale(view.pxPerM, -view.pxPerM);
    sheet.rotate(Math.atan2(rows.dy, rows.dx));
    for (let row = Math.floor(seen.southM / rowSpacingM); (row - 1) * rowSpacingM < seen.northM; row++) {
      sheet.fillRect(seen.westM, row * rowSpacingM - rowWidthM / 2, seen.eastM - seen.westM, rowWidthM);
    }
    sheet.restore();
  } else {
    sheet.fillRect(0, 0, view.width, view.height);
  }
  if (headlandM === 0) return;
  sheet.globalCompositeOperation = 'destination-out';
  sheet.lineWidth = 2 * headlandM * view.pxPerM;
  sheet.lineJoin = sheet.lineCap = 'round';
  sheet.stroke(outline);
}

/** A route cut into its rows and turns, which alternate. The first is a row, though it may be empty. */
export interface DrawnCourse extends Course {
  readonly stretches: readonly (readonly Point[])[];
}

export function stretchesOf(course: Course): DrawnCourse {
  const { line, turnEdgesM } = course;
  const edgesM = turnEdgesM.map((atM) => Math.min(Math.max(atM, 0), line.lengthM));
  let next = 0;
  const stretches = [...edgesM, line.lengthM].map((endM, i) => {
    const stretch = [line.pointAt(edgesM[i - 1] ?? 0)];
    for (; line.legs[next]?.stationM < endM; next++) stretch.push(line.legs[next]);
    return [...stretch, line.pointAt(endM)];
  });
  return { ...course, stretches };
}

/** Rows are solid and turns are dashed. Chevrons show the way, and a ring the start. */
export function drawCourse(context: CanvasRenderingContext2D, view: Viewport, { line, stretches }: DrawnCourse): void {
  context.save();
  context.strokeStyle = resolveColor('var(--text)');
  context.globalAlpha = 0.7;
  stretches.forEach((stretch, i) => {
    context.setLineDash(i % 2 === 0 ? [] : [3, 3]);
    context.stroke(lineThrough(view, stretch));
  });
  context.setLineDash([]);
  context.beginPath();
  context.arc(...toPixel(view, line.legs[0]), 3.5, 0, 2 * Math.PI);
  context.stroke();

  const gapM = Math.max(ARROW_GAP_PX / view.pxPerM, line.lengthM / 2000);
  for (let atM = Math.min(gapM, line.lengthM) / 2; atM < line.lengthM; atM += gapM) {
    const { xM, yM } = line.chord(atM - 0.5, atM + 0.5);
    context.save();
    context.translate(...toPixel(view, line.pointAt(atM)));
    context.rotate(-Math.atan2(yM, xM));
    context.stroke(CHEVRON);
    context.restore();
  }
  context.restore();
}
