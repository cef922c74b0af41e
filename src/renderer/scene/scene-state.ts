import { create } from 'zustand';
import { clamp } from '../../core/math/scalar.ts';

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

export const CAMERAS = {
  chase: { camera: 'chase', azimuthRad: Math.PI + 0.5, elevationRad: 0.25, distanceM: 8.5 },
  orbit: { camera: 'orbit', azimuthRad: -0.9, elevationRad: 0.24, distanceM: 11 },
} as const;

export const useScene = create((): SceneState => ({ ...CAMERAS.chase, forces: true, rays: false }));

export function moveCamera(aroundRad: number, upRad: number, zoom: number): void {
  useScene.setState(({ azimuthRad, elevationRad, distanceM }) => ({
    azimuthRad: azimuthRad + aroundRad,
    elevationRad: clamp(elevationRad + upRad, -0.1, 1.55),
    distanceM: clamp(distanceM / zoom, 3, 400),
  }));
}
