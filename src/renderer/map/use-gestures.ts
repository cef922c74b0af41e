/** What the pointer and the keys do on the map. */
import { useRef, useState, type DOMAttributes, type KeyboardEvent, type MouseEvent } from 'react';
import { takeNudge } from '../ground/view-keys.ts';
import { jumpTo } from '../state/view.ts';
import { useMap, type Tool } from './map-state.ts';
import { addWaypoint, moveWaypoint, pointNear, removeWaypoint, saveStart, type Route } from './route.ts';
import type { Track } from './tracks.ts';
import { panBy, toPoint, zoomAbout, type Pixel, type Point, type Viewport } from './viewport.ts';

export interface Gestures {
  readonly handlers: DOMAttributes<HTMLCanvasElement>;
  /** The route as it would be if the drag ended now. */
  readonly dragged: Route | null;
  readonly hovered: Point | null;
}

/** A press that moves less than this is a click. */
const CLICK_PX = 4;
const NUDGE_PX = 24;
export const ZOOM_STEP = 1.5;

interface Drag {
  readonly from: Pixel;
  readonly view: Viewport;
  /** The waypoint that was grabbed, or -1. */
  readonly waypoint: number;
  moved: boolean;
}

function pixelOf({ nativeEvent }: MouseEvent): Pixel {
  return [nativeEvent.offsetX, nativeEvent.offsetY];
}

export function zoom(view: Viewport, factor: number, anchor: Point = view): void {
  useMap.setState({ camera: zoomAbout(view, anchor, factor) });
}

function pan(view: Viewport, by: Pixel): void {
  useMap.setState({ camera: panBy(view, by), following: false });
}

function onKey(event: KeyboardEvent, view: Viewport, tool: Tool, route: Route): void {
  const nudge = takeNudge(event);
  if (nudge?.closer) zoom(view, ZOOM_STEP ** nudge.closer);
  else if (nudge) pan(view, [-nudge.right * NUDGE_PX, nudge.up * NUDGE_PX]);
  else if (event.key === 'Escape') useMap.setState({ tool: 'look' });
  else if (event.ctrlKey || event.metaKey) return;
  else if (event.key === 'Enter' && tool === 'start') saveStart({ ...route.start, xM: view.xM, yM: view.yM });
  else if (event.key === 'Enter' && tool === 'waypoints') addWaypoint(view);
  else if (event.key === 'Backspace' && tool === 'waypoints') removeWaypoint(route, route.waypoints.length - 1);
}

export function useGestures(view: Viewport, tool: Tool, route: Route, track: Track | undefined): Gestures {
  const drag = useRef<Drag | null>(null);
  const [dragged, setDragged] = useState<Route | null>(null);
  const [hovered, setHovered] = useState<Point | null>(null);

  const move = (held: Drag, [x, y]: Pixel): void => {
    const by = [x - held.from[0], y - held.from[1]] as const;
    held.moved ||= Math.hypot(...by) > CLICK_PX;
    if (!held.moved) return;
    if (tool === 'start')
      setDragged({ ...route, start: { ...toPoint(view, held.from), yawRad: Math.atan2(-by[1], by[0]) } });
    else if (held.waypoint < 0) pan(held.view, by);
    else setDragged({ ...route, waypoints: route.waypoints.with(held.waypoint, toPoint(view, [x, y])) });
  };

  const release = ({ from, waypoint, moved }: Drag): void => {
    if (tool === 'start') saveStart(dragged?.start ?? { ...route.start, ...toPoint(view, from) });
    else if (dragged) moveWaypoint(waypoint, dragged.waypoints[waypoint]);
    else if (moved || waypoint >= 0) return;
    else if (tool === 'waypoints') addWaypoint(toPoint(view, from));
    else if (track) {
      const index = pointNear(view, track.points, from);
      if (index >= 0) jumpTo(index * track.stride);
    }
  };

  const waypointAt = (event: MouseEvent): number =>
    tool === 'waypoints' ? pointNear(view, route.waypoints, pixelOf(event)) : -1;

  const handlers: Gestures['handlers'] = {
    onPointerDown: (event) => {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { from: pixelOf(event), view, waypoint: waypointAt(event), moved: false };
    },
    onPointerMove: (event) => {
      if (drag.current) move(drag.current, pixelOf(event));
      else setHovered(toPoint(view, pixelOf(event)));
    },
    onPointerUp: () => drag.current && release(drag.current),
    onLostPointerCapture: () => {
      drag.current = null;
      setDragged(null);
    },
    onPointerLeave: () => setHovered(null),
    onContextMenu: (event) => removeWaypoint(route, waypointAt(event)),
    onWheel: (event) => zoom(view, Math.exp(-event.deltaY / 400), toPoint(view, pixelOf(event))),
    onKeyDown: (event) => onKey(event, view, tool, route),
  };
  return { handlers, dragged, hovered };
}
