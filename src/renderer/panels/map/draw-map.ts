import type { Setting } from '../../../protocol/world.ts';
import type { Marks } from '../../ground/marks.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { drawCrops, drawGrid, drawMarks } from './draw-ground.ts';
import { drawDrawings, type Drawings } from './draw-program.ts';
import { drawRoute, drawVehicle } from './draw-runs.ts';
import { drawCourse, drawPlots, type DrawnCourse } from './draw-site.ts';
import { drawTracks } from './draw-tracks.ts';
import { drawRelief, type Backdrop } from './relief.ts';
import type { Route } from './route.ts';
import type { ByRun, Pose, Track } from './tracks.ts';
import type { Viewport } from './viewport.ts';

/** All that one picture of the map depends on. */
interface Layers {
  readonly backdrop: Backdrop;
  readonly marks: Marks;
  /** The active run first. */
  readonly runs: readonly ShownRun[];
  readonly tracks: ByRun<Track> | undefined;
  readonly poses: ByRun<Pose> | undefined;
  readonly vehicle: Setting['vehicle'];
  /** Those of the active run's program. */
  readonly drawings: Drawings | undefined;
  /** The scenario's route. */
  readonly course: DrawnCourse | null;
  /** The waypoints that the map can edit. */
  readonly route: Route | null;
  /** The route is drawn over the runs, and not under them. */
  readonly editing: boolean;
}

export function drawMap(canvas: HTMLCanvasElement, view: Viewport, layers: Layers): void {
  const { backdrop, marks, runs, tracks, poses, vehicle, course, route, editing } = layers;
  if (view.width === 0 || view.height === 0) return;
  const context = clear(canvas, view);
  drawRelief(context, view, backdrop);
  drawCrops(context, view, backdrop);
  drawPlots(context, view, backdrop.world.plots);
  drawMarks(context, view, marks);
  drawGrid(context, view);
  if (course) drawCourse(context, view, course);
  if (route && !editing) drawRoute(context, view, route, false);
  const placed = runs.flatMap((run) => {
    const pose = poses?.get(run.id);
    return pose ? [{ run, pose, track: tracks?.get(run.id) }] : [];
  });
  drawTracks(context, view, placed, backdrop.theme);
  for (const { run, pose } of placed.toReversed()) drawVehicle(context, view, run, pose, vehicle);
  if (layers.drawings) drawDrawings(context, view, layers.drawings);
  if (route && editing) drawRoute(context, view, route, true);
}

/** Gives a canvas the screen's own resolution, and a context that draws in CSS pixels. */
function clear(canvas: HTMLCanvasElement, { width, height }: Viewport): CanvasRenderingContext2D {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext('2d')!;
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
