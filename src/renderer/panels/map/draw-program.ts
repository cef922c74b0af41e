/** The points and paths that a run's program has put on the map. */
import type { Drawing, MapPoint } from '../../../core/control/program/protocol.ts';
import { useActiveRunId, useCursor, useRun } from '../../hooks/runs.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { resolveColor } from '../../theme/theme.ts';
import { toPixel, type Viewport } from './viewport.ts';

export type Drawings = readonly (readonly [name: string, drawing: Drawing])[];

const POINT_RADIUS_PX = 3.5;

/** Those of the active run, at the cursor. */
export function useDrawings(): Drawings | undefined {
  const [run, step] = [useRun(useActiveRunId()), useCursor()];
  return useQuery('program.drawings', run?.summary.program ? { runId: run.id, step } : null).data;
}

export function drawDrawings(context: CanvasRenderingContext2D, view: Viewport, drawings: Drawings): void {
  const [ink, halo] = ['var(--text)', 'var(--surface)'].map((color) => resolveColor(color));
  context.save();
  context.font = `10px ${getComputedStyle(context.canvas).fontFamily}`;
  context.lineJoin = 'round';
  context.fillStyle = ink;
  for (const [name, drawing] of drawings) {
    const points = (typeof drawing[0] === 'number' ? [drawing] : drawing) as readonly MapPoint[];
    if (points.length === 0) continue;
    const pixels = points.map(([xM, yM]) => toPixel(view, { xM, yM }));
    const [x, y] = pixels[pixels.length - 1];
    const path = new Path2D();
    if (pixels.length === 1) path.arc(x, y, POINT_RADIUS_PX, 0, 2 * Math.PI);
    else for (const pixel of pixels) path.lineTo(...pixel);
    [context.strokeStyle, context.lineWidth] = [halo, 3];
    context.stroke(path);
    context.strokeText(name, x + 6, y - 5);
    [context.strokeStyle, context.lineWidth] = [ink, 1.25];
    context.stroke(path);
    context.fillText(name, x + 6, y - 5);
  }
  context.restore();
}
