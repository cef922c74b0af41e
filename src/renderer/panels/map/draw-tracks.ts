/** The runs' paths. Hours of them take longer to draw than a step may, so all but their last few points are kept as a picture. */
import type { ShownRun } from '../../model/shown-runs.ts';
import { drawTrack } from './draw-runs.ts';
import type { Pose, Track } from './tracks.ts';
import type { Viewport } from './viewport.ts';

/** The picture is made again each time the cursor has passed this many points. */
const KEPT_POINTS = 32;

interface Placed {
  readonly run: ShownRun;
  readonly pose: Pose;
  readonly track: Track | undefined;
}

const picture = new OffscreenCanvas(1, 1);
let pictured: readonly unknown[] = [];

/** Each up to the cursor, and faintly beyond it. */
export function drawTracks(
  context: CanvasRenderingContext2D,
  view: Viewport,
  placed: readonly Placed[],
  theme: string,
): void {
  const paths = placed.flatMap(({ run, pose, track }) => {
    if (!track) return [];
    const { points, stride } = track;
    const passed = Math.floor(pose.step / stride) + 1;
    const split = KEPT_POINTS * Math.floor(Math.max(0, Math.min(passed, points.length) - 1) / KEPT_POINTS);
    // At full speed the track is read later than the pose. Joining them would draw a way that was never driven.
    const last = [...points.slice(split, passed), ...(passed > points.length + 1 ? [] : [pose])];
    return [{ run, points, split, last }];
  });
  const { width, height } = context.canvas;
  const subject = [view, width, theme, ...paths.flatMap(({ run, points, split }) => [run, points, split])];
  if (subject.length !== pictured.length || subject.some((part, index) => part !== pictured[index])) {
    pictured = subject;
    Object.assign(picture, { width, height });
    const kept = picture.getContext('2d')!;
    kept.setTransform(context.getTransform());
    for (const { run, points, split } of paths) {
      drawTrack(kept, view, run, points.slice(0, split + 1), 'behind');
      drawTrack(kept, view, run, points.slice(split), 'ahead');
    }
  }
  context.drawImage(picture, 0, 0, view.width, view.height);
  for (const { run, last } of paths) drawTrack(context, view, run, last, 'behind');
}
