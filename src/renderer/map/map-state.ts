import { create } from 'zustand';
import type { World } from '../../core/world/world.ts';
import { panBy, zoomAbout, type Camera, type Pixel, type Point } from './viewport.ts';

export type Tool = 'look' | 'start' | 'waypoints';

interface MapState {
  /** Null fits the shown runs. */
  readonly camera: Camera | null;
  /** The camera keeps its scale, and stays over the active run's vehicle. */
  readonly following: boolean;
  readonly tool: Tool;
  readonly legend: boolean;
}

export const useMap = create((): MapState => ({ camera: null, following: false, tool: 'look', legend: true }));

/** Of one press of a key or a button. */
export const ZOOM_STEP = 1.5;

export function zoom(view: Camera, factor: number, anchor: Point = view): void {
  useMap.setState({ camera: zoomAbout(view, anchor, factor) });
}

export function pan(view: Camera, by: Pixel): void {
  useMap.setState({ camera: panBy(view, by), following: false });
}

let viewed: WeakRef<World> | undefined;

/** A place on one terrain means nothing on another, so a new one is fitted afresh. */
export function refitIfNew(world: World): void {
  if (viewed?.deref() !== world && !useMap.getState().following) useMap.setState({ camera: null });
  viewed = new WeakRef(world);
}
