/** What the keys do on the map. They act at the cross in its middle, as the pointer does where it points. */
import type { KeyboardEvent } from 'react';
import { takeNudge } from '../../ground/view-keys.ts';
import { workbench } from '../../hooks/workbench.ts';
import type { Tool } from '../../model/map.ts';
import { pan, zoom, ZOOM_STEP } from './camera.ts';
import { addWaypoint, moveWaypoint, removeWaypoint, saveStart, type Route } from './route.ts';
import { seekAlong, type Track } from './tracks.ts';
import { pointNear, toPixel, type Point, type Viewport } from './viewport.ts';

const NUDGE_PX = 24;

export const KEY_HINTS: Readonly<Record<Tool, string>> = {
  look: 'Alt and the arrows pan, Page Up and Page Down zoom, and Enter goes to the nearest step.',
  start: 'Alt and the arrows pan. Enter places the start at the cross, and Shift+Enter aims it there.',
  waypoints: 'Alt and the arrows pan. Enter adds one, Shift+Enter moves the nearest here, and Delete removes it.',
};

export function onMapKey(event: KeyboardEvent, view: Viewport, tool: Tool, route: Route, track?: Track): void {
  const nudge = takeNudge(event);
  if (nudge?.closer) return zoom(view, ZOOM_STEP ** nudge.closer);
  if (nudge) return pan(view, [-nudge.right * NUDGE_PX, nudge.up * NUDGE_PX]);
  if (event.ctrlKey || event.metaKey || event.repeat) return;

  const { start, waypoints } = route;
  const nearest = (points: readonly Point[]): number => pointNear(view, points, toPixel(view, view), Infinity);
  const actions: Record<Tool, Partial<Record<string, () => void>>> = {
    look: { Enter: () => track && seekAlong(track, nearest(track.points)) },
    start: {
      Enter: () => saveStart({ ...start, xM: view.xM, yM: view.yM }),
      'Shift+Enter': () => saveStart({ ...start, yawRad: Math.atan2(view.yM - start.yM, view.xM - start.xM) }),
    },
    waypoints: {
      Enter: () => addWaypoint(view),
      'Shift+Enter': () => moveWaypoint(nearest(waypoints), view),
      Delete: () => removeWaypoint(route, nearest(waypoints)),
      Backspace: () => removeWaypoint(route, waypoints.length - 1),
    },
  };
  if (event.key === 'Escape') workbench.map.dropTool();
  else actions[tool][`${event.shiftKey ? 'Shift+' : ''}${event.key}`]?.();
}
