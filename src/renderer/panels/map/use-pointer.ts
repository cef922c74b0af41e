/** What the pointer does on the map. */
import { useRef, useState, type DOMAttributes, type MouseEvent } from 'react';
import type { Tool } from '../../model/map.ts';
import { pan, zoom } from './camera.ts';
import { addWaypoint, moveWaypoint, removeWaypoint, saveStart, type Route } from './route.ts';
import { seekAlong, type Track } from './tracks.ts';
import { pointNear, toPoint, type Pixel, type Point, type Viewport } from './viewport.ts';

interface Gestures {
  readonly handlers: DOMAttributes<HTMLCanvasElement>;
  /** The route as it would be if the drag ended now. */
  readonly dragged: Route | null;
  readonly hovered: Point | null;
}

/** A press that moves less than this is a click. */
const CLICK_PX = 4;
const GRAB_PX = 9;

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

export function usePointer(view: Viewport, tool: Tool, route: Route, track: Track | undefined): Gestures {
  const drag = useRef<Drag | null>(null);
  const [dragged, setDragged] = useState<Route | null>(null);
  const [hovered, setHovered] = useState<Pixel | null>(null);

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
    else if (track) seekAlong(track, pointNear(view, track.points, from, GRAB_PX));
  };

  const waypointAt = (event: MouseEvent): number =>
    tool === 'waypoints' ? pointNear(view, route.waypoints, pixelOf(event), GRAB_PX) : -1;

  const handlers: Gestures['handlers'] = {
    onPointerDown: (event) => {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { from: pixelOf(event), view, waypoint: waypointAt(event), moved: false };
    },
    onPointerMove: (event) => {
      if (drag.current) move(drag.current, pixelOf(event));
      else setHovered(pixelOf(event));
    },
    onPointerUp: () => drag.current && release(drag.current),
    onLostPointerCapture: () => {
      drag.current = null;
      setDragged(null);
    },
    onPointerLeave: () => setHovered(null),
    onContextMenu: (event) => removeWaypoint(route, waypointAt(event)),
    onWheel: (event) => zoom(view, Math.exp(-event.deltaY / 400), toPoint(view, pixelOf(event))),
  };
  return { handlers, dragged, hovered: hovered && toPoint(view, hovered) };
}
