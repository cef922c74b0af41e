import { workbench } from '../../hooks/workbench.ts';
import type { Camera } from '../../model/map.ts';
import { panBy, zoomAbout, type Pixel, type Point } from './viewport.ts';

/** Of one press of a key or a button. */
export const ZOOM_STEP = 1.5;

export function zoom(view: Camera, factor: number, anchor: Point = view): void {
  workbench.map.zoomTo(zoomAbout(view, anchor, factor));
}

export function pan(view: Camera, by: Pixel): void {
  workbench.map.lookFrom(panBy(view, by));
}
