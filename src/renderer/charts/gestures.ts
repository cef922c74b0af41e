/** The mouse on the charts. */
import type { PointerEvent as ReactPointerEvent } from 'react';
import { workbench } from '../hooks/workbench.ts';
import { clamp, rangeBetween, zoomRange } from '../model/range.ts';
import { stepScale } from './geometry.ts';

/** A press that moves less than this is a click. */
const DRAG_PX = 4;
const ZOOM_PER_WHEEL_PX = 0.003;

/** Calls `move` with the pointer's x within the pressed element until the release, and then `end`. */
export function trackDrag(press: ReactPointerEvent, move: (x: number) => void, end?: () => void): void {
  const element = press.currentTarget as HTMLElement;
  const { left } = element.getBoundingClientRect();
  element.setPointerCapture(press.pointerId);
  const tracking = new AbortController();
  const { signal } = tracking;
  const finish = (): void => {
    tracking.abort();
    end?.();
  };
  element.addEventListener('pointermove', ({ clientX }) => move(clientX - left), { signal });
  element.addEventListener('pointerup', finish, { signal });
  element.addEventListener('pointercancel', finish, { signal });
  move(press.clientX - left);
}

function stepsUnder(element: Element): (x: number) => number {
  const scale = stepScale(workbench.view.range, element.clientWidth);
  return (x) => Math.round(clamp(scale.step(x), scale.range.from, scale.range.to));
}

export function scrub(press: ReactPointerEvent): void {
  const stepAt = stepsUnder(press.currentTarget);
  if (press.button === 0) trackDrag(press, (x) => workbench.view.seek(stepAt(x)));
}

/** A click moves the cursor, and a drag selects. With Shift or the middle button, a drag pans. */
export function pressPlot(press: ReactPointerEvent): void {
  const element = press.currentTarget;
  const start = press.clientX - element.getBoundingClientRect().left;
  if (press.button === 1 || press.shiftKey) {
    const scale = stepScale(workbench.view.range, element.clientWidth);
    return trackDrag(press, (x) => workbench.view.panTo(scale.range.from + scale.step(start) - scale.step(x)));
  }
  if (press.button !== 0) return;
  const stepAt = stepsUnder(element);
  let dragged = false;
  const move = (x: number): void => {
    dragged ||= Math.abs(x - start) >= DRAG_PX;
    if (dragged) workbench.view.setSelection(rangeBetween(stepAt(start), stepAt(x)));
  };
  trackDrag(press, move, () =>
    dragged ? workbench.view.select(workbench.view.state.selection!) : workbench.view.seek(stepAt(start)),
  );
}

/** Zooms about the pointer, or pans when the wheel turns sideways or Shift is down. */
export function turnWheel(event: WheelEvent, plot: Element): void {
  event.preventDefault();
  const scale = stepScale(workbench.view.range, plot.clientWidth);
  const { range } = scale;
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    const steps = scale.step(event.deltaX || event.deltaY) - scale.step(0);
    return workbench.view.panTo(range.from + Math.sign(steps) * Math.ceil(Math.abs(steps)));
  }
  const anchor = clamp(scale.step(event.clientX - plot.getBoundingClientRect().left), range.from, range.to);
  workbench.view.setRange(zoomRange(range, Math.exp(event.deltaY * ZOOM_PER_WHEEL_PX), anchor, workbench.view.extent));
}
