import { clamp } from './range.ts';
import { Slice } from './slice.ts';

export interface SceneState {
  /** Both stay with the vehicle. `chase` turns as it does, and `orbit` keeps its compass bearing. */
  readonly camera: 'chase' | 'orbit';
  /** Where the camera stands, counter-clockwise from ahead of the vehicle or from the east. */
  readonly azimuthRad: number;
  readonly elevationRad: number;
  readonly distanceM: number;
  readonly forces: boolean;
  readonly rays: boolean;
}

const CAMERAS = {
  chase: { camera: 'chase', azimuthRad: Math.PI + 0.5, elevationRad: 0.25, distanceM: 8.5 },
  orbit: { camera: 'orbit', azimuthRad: -0.9, elevationRad: 0.24, distanceM: 11 },
} as const;

/** How the 3D view is looked at, which outlasts its tab. */
export class SceneSlice extends Slice<SceneState> {
  protected current: SceneState = { ...CAMERAS.chase, forces: true, rays: false };

  chooseCamera(camera: SceneState['camera']): void {
    this.set(CAMERAS[camera]);
  }

  moveCamera(aroundRad: number, upRad: number, zoom: number): void {
    const { azimuthRad, elevationRad, distanceM } = this.state;
    this.set({
      azimuthRad: azimuthRad + aroundRad,
      elevationRad: clamp(elevationRad + upRad, -0.1, 1.55),
      distanceM: clamp(distanceM / zoom, 3, 400),
    });
  }

  toggle(layer: 'forces' | 'rays'): void {
    this.set({ [layer]: !this.state[layer] });
  }
}
