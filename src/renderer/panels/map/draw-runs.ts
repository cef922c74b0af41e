/** What moves on the map: each run's path and vehicle, and the route. */
import type { Setting } from '../../../protocol/world.ts';
import { GHOST_OPACITY, type ShownRun } from '../../model/shown-runs.ts';
import { resolveColor } from '../../theme/theme.ts';
import type { Route } from './route.ts';
import type { Pose } from './tracks.ts';
import { toPixel, type Point, type Viewport } from './viewport.ts';

/** Below this length the vehicle is drawn as an arrowhead. */
const MIN_VEHICLE_PX = 20;
const WAYPOINT_RADIUS_PX = 5;

const ARROWHEAD = new Path2D('M9 0L-6 6L-3 0L-6 -6Z');

export function lineThrough(view: Viewport, points: readonly Point[]): Path2D {
  const path = new Path2D();
  let [lastX, lastY] = [Infinity, Infinity];
  points.forEach((point, i) => {
    const [x, y] = toPixel(view, point);
    if (Math.abs(x - lastX) + Math.abs(y - lastY) < 1 && i < points.length - 1) return;
    // A gap in a log's positions is left open.
    if (Number.isNaN(lastX)) path.moveTo(x, y);
    else path.lineTo(x, y);
    [lastX, lastY] = [x, y];
  });
  return path;
}

/** A part of a run's path. It is faint where it lies beyond the cursor. */
export function drawTrack(
  context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
  view: Viewport,
  run: ShownRun,
  points: readonly Point[],
  part: 'behind' | 'ahead',
): void {
  const path = lineThrough(view, points);
  context.save();
  context.lineJoin = 'round';
  if (run.role === 'active' && part === 'behind') {
    context.strokeStyle = resolveColor('var(--surface)');
    context.globalAlpha = 0.6;
    context.lineWidth = 3.5;
    context.stroke(path);
  }
  context.strokeStyle = resolveColor(run.color);
  context.setLineDash([...run.dash]);
  context.lineWidth = 1.75;
  context.globalAlpha = (part === 'behind' ? 1 : 0.4) * (run.role === 'ghost' ? GHOST_OPACITY : 1);
  context.stroke(path);
  context.restore();
}

export function drawVehicle(
  context: CanvasRenderingContext2D,
  view: Viewport,
  run: ShownRun,
  pose: Pose,
  { chassis, wheels, tyres }: Setting['vehicle'],
): void {
  const [color, surface] = [resolveColor(run.color), resolveColor('var(--surface)')];
  const active = run.role === 'active';
  context.save();
  context.translate(...toPixel(view, pose));
  context.rotate(-pose.yawRad);
  context.lineJoin = 'round';
  context.lineWidth = 1.5;
  context.globalAlpha = run.role === 'ghost' ? GHOST_OPACITY : 1;
  context.strokeStyle = active ? surface : color;
  context.fillStyle = active ? color : `rgb(from ${color} r g b / 0.2)`;
  if (chassis.lengthM * view.pxPerM < MIN_VEHICLE_PX) {
    context.stroke(ARROWHEAD);
    context.fill(ARROWHEAD);
    return context.restore();
  }

  const scale = view.pxPerM;
  const [length, width] = [chassis.lengthM * scale, chassis.widthM * scale];
  const tail = (chassis.wheelbaseM * scale - length) / 2;
  const body = new Path2D();
  body.roundRect(tail, -0.42 * width, length, 0.84 * width, [0.06 * width, 0.3 * width, 0.3 * width, 0.06 * width]);
  context.stroke(body);
  context.fill(body);
  if (!active) return context.restore();

  context.fillStyle = `rgb(from ${surface} r g b / 0.7)`;
  context.fill(new Path2D(`M${tail + 0.72 * length} 0l${-0.3 * length} ${0.28 * width}v${-0.56 * width}Z`));
  context.fillStyle = resolveColor('var(--text)');
  wheels.forEach(({ mountBodyM, widthM }, wheel) => {
    context.save();
    context.translate(mountBodyM.x * scale, -mountBodyM.y * scale);
    context.rotate(-(pose.steerRad[wheel] ?? 0));
    context.fillRect(-tyres.radiusM * scale, (-widthM * scale) / 2, 2 * tyres.radiusM * scale, widthM * scale);
    context.restore();
  });
  context.restore();
}

/** The start and the waypoints: quietly as a run's plan, or boldly and numbered while they are being edited. */
export function drawRoute(context: CanvasRenderingContext2D, view: Viewport, route: Route, editing: boolean): void {
  const { start, waypoints, loop } = route;
  const [ink, surface] = [resolveColor('var(--text)'), resolveColor('var(--surface)')];
  context.save();
  context.strokeStyle = ink;
  context.globalAlpha = editing ? 1 : 0.5;
  context.setLineDash([3, 3]);
  context.stroke(lineThrough(view, [start, ...waypoints, ...(loop ? waypoints.slice(0, 1) : [])]));
  context.setLineDash([]);
  context.font = `600 10px ${resolveColor('var(--font)')}`;
  context.lineWidth = editing ? 1.5 : 1;

  let labelled = toPixel(view, start);
  waypoints.forEach((waypoint, i) => {
    const [x, y] = toPixel(view, waypoint);
    const dot = new Path2D();
    dot.arc(x, y, editing ? WAYPOINT_RADIUS_PX : 2, 0, 2 * Math.PI);
    context.fillStyle = surface;
    context.fill(dot);
    context.stroke(dot);
    if (!editing || Math.hypot(x - labelled[0], y - labelled[1]) < 18) return;
    context.fillStyle = ink;
    context.fillText(String(i + 1), x + 7, y - 6);
    labelled = [x, y];
  });

  if (editing) {
    context.translate(...toPixel(view, start));
    context.rotate(-start.yawRad);
    context.scale(1.4, 1.4);
    context.fillStyle = resolveColor('var(--good)');
    context.strokeStyle = surface;
    context.stroke(ARROWHEAD);
    context.fill(ARROWHEAD);
  }
  context.restore();
}
