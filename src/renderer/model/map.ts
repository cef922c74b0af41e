import type { World } from '../../core/world/world.ts';
import { Slice } from './slice.ts';

export type Tool = 'look' | 'start' | 'waypoints';

/** The place at the middle of the map, and the scale. */
export interface Camera {
  readonly xM: number;
  readonly yM: number;
  readonly pxPerM: number;
}

interface MapState {
  /** Null fits the shown runs. */
  readonly camera: Camera | null;
  /** The camera keeps its scale, and stays over the active run's vehicle. */
  readonly following: boolean;
  readonly tool: Tool;
  readonly legend: boolean;
}

/** How the map is looked at, which outlasts its tab. */
export class MapSlice extends Slice<MapState> {
  protected current: MapState = { camera: null, following: false, tool: 'look', legend: true };
  #viewed: WeakRef<World> | undefined;

  lookFrom(camera: Camera | null, following = false): void {
    this.set({ camera, following });
  }

  zoomTo(camera: Camera): void {
    this.set({ camera });
  }

  /** The ground must hold still under the pointer while the route changes. */
  takeTool(tool: Tool, camera: Camera): void {
    this.set({ tool, camera, following: false });
  }

  dropTool(): void {
    this.set({ tool: 'look' });
  }

  toggleLegend(): void {
    this.set({ legend: !this.state.legend });
  }

  /** A place on one terrain means nothing on another, so a new one is fitted afresh. */
  refitIfNew(world: World): void {
    if (this.#viewed?.deref() !== world && !this.state.following) this.set({ camera: null });
    this.#viewed = new WeakRef(world);
  }
}
