/** The mouse on the charts. */
import type { PointerEvent as ReactPointerEvent } from 'react';
import { workbench } from '../hooks/workbench.ts';
import { clamp, rangeBetween, zoomRange } from '../model/range.ts';
import { stepScale, type StepScale } from './geometry.ts';

/** A press that moves less than this is a click. */
export const DRAG_PX = 4;
export const ZOOM_PER_WHEEL_PX = 0.003;

/** Calls `move` with the pointer's place within the pressed element until the release, and then `end`. */
export function trackDrag(press: ReactPointerEvent, move: (x: number, y: number) => void, end?: () => void): void {
  const element = press.currentTarget as HTMLElement;
  const { left, top } = element.getBoundingClientRect();
  element.setPointerCapture(press.pointerId);
  const tracking = new AbortController();
  const { signal } = tracking;
  const finish = (): void => {
    tracking.abort();
    end?.();
  };
  element.addEventListener('pointermove', ({ clientX, clientY }) => move(clientX - left, clientY - top), { signal });
  element.addEventListener('pointerup', finish, { signal });
  element.addEventListener('pointercancel', finish, { signal });
  move(press.clientX - left, press.clientY - top);
}

function timeAcross(plot: Element): StepScale {
  return stepScale(workbench.view.range, plot.clientWidth);
}

export function stepUnder(scale: StepScale, x: number): number {
  return Math.round(clamp(scale.step(x), scale.range.from, scale.range.to));
}

/** By the mean of the range, since along a distance the steps are uneven. */
function stepsAcross({ range, width }: StepScale, pixels: number): number {
  return pixels / (stepScale(range, width).x(1) - stepScale(range, width).x(0));
}

/** With Alt, it is the second cursor that moves. */
export function scrub(press: ReactPointerEvent, scale = timeAcross(press.currentTarget)): void {
  if (press.button !== 0) return;
  const { view, charts } = workbench;
  trackDrag(press, (x) =>
    press.altKey ? charts.setSecondCursor(stepUnder(scale, x)) : view.seek(stepUnder(scale, x)),
  );
}

/** A click moves the cursor, and a drag selects. With Shift or the middle button, a drag pans. */
export function pressPlot(press: ReactPointerEvent, scale: StepScale): void {
  const { view } = workbench;
  const start = press.clientX - press.currentTarget.getBoundingClientRect().left;
  if (press.button === 1 || press.shiftKey) {
    return trackDrag(press, (x) => view.panTo(scale.range.from + stepsAcross(scale, start - x)));
  }
  if (press.button !== 0 || press.altKey) return scrub(press, scale);
  let dragged = false;
  const move = (x: number): void => {
    dragged ||= Math.abs(x - start) >= DRAG_PX;
    if (dragged) view.setSelection(rangeBetween(stepUnder(scale, start), stepUnder(scale, x)));
  };
  trackDrag(press, move, () => (dragged ? view.select(view.state.selection!) : view.seek(stepUnder(scale, start))));
}

/** Zooms about the pointer, or pans when the wheel turns sideways or Shift is down. */
export function turnWheel(event: WheelEvent, plot: Element, scale = timeAcross(plot)): void {
  event.preventDefault();
  const { view } = workbench;
  const { range } = view;
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    const steps = stepsAcross(scale, event.deltaX || event.deltaY);
    return view.panTo(range.from + Math.sign(steps) * Math.ceil(Math.abs(steps)));
  }
  const anchor = clamp(scale.step(event.clientX - plot.getBoundingClientRect().left), range.from, range.to);
  view.setRange(zoomRange(range, Math.exp(event.deltaY * ZOOM_PER_WHEEL_PX), anchor, view.extent));
}
