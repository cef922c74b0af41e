import type { StepRange } from '../model/range.ts';

/** Every chart has the same gutters, in pixels, whatever its labels, so that one x is one step in all of them. */
export const PLOT_LEFT = 44;
export const PLOT_RIGHT = 14;

const TICK_SPACING_PX = 56;

export function xTickCount(chartWidth: number): number {
  return (chartWidth - PLOT_LEFT - PLOT_RIGHT) / TICK_SPACING_PX;
}

/** Between steps and pixels, across a chart of a given width. */
export interface StepScale {
  readonly range: StepRange;
  readonly width: number;
  x(step: number): number;
  step(x: number): number;
}

export function stepScale(range: StepRange, width: number, left = PLOT_LEFT, right = PLOT_RIGHT): StepScale {
  const perStep = (width - left - right) / (range.to - range.from);
  return {
    range,
    width,
    x: (step) => left + (step - range.from) * perStep,
    step: (x) => range.from + (x - left) / perStep,
  };
}

/** The outline of a rectangle. Many small marks are drawn as one path of these, which is far cheaper than elements. */
export function box(left: number, top: number, width: number, height: number): string {
  return `M${left.toFixed(1)} ${top.toFixed(1)}h${width.toFixed(1)}v${height.toFixed(1)}h${(-width).toFixed(1)}z`;
}
