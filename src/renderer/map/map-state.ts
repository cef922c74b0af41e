import { create } from 'zustand';
import type { World } from '../../core/world/world.ts';
import type { Camera } from './viewport.ts';

export type Tool = 'look' | 'start' | 'waypoints';

export interface MapState {
  /** Null fits the shown runs. */
  readonly camera: Camera | null;
  /** The camera keeps its scale, and stays over the active run's vehicle. */
  readonly following: boolean;
  readonly tool: Tool;
  readonly legend: boolean;
}

export const useMap = create((): MapState => ({ camera: null, following: false, tool: 'look', legend: true }));

let viewed: WeakRef<World> | undefined;

/** A place on one terrain means nothing on another, so a new one is fitted afresh. */
export function lookAt(world: World): void {
  if (viewed?.deref() !== world && !useMap.getState().following) useMap.setState({ camera: null });
  viewed = new WeakRef(world);
}
