import type { PlacedSeries } from '../../protocol/charts.ts';
import type { StepRange } from '../model/range.ts';
import type { Domain } from './points.ts';

/** Every chart has the same gutters, in pixels, whatever its labels, so that one x is one step in all of them. */
export const PLOT_LEFT = 50;
export const PLOT_RIGHT = 14;

/** The right gutter of all of them, while any has a second axis. */
export const SECOND_AXIS_PX = 50;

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

/** The charts' shared axis, which is time or distance. */
export interface AxisScale extends StepScale {
  readonly right: number;
  /** In seconds or metres. */
  readonly domain: Domain;
  readonly unit: 's' | 'm';
  /** The pixel of a value on the axis, and the reverse. */
  pixel(value: number): number;
  value(x: number): number;
}

/** Along a distance, `places` says where the active run was at some of its steps. */
export function axisScale(
  range: StepRange,
  domain: Domain,
  places: Pick<PlacedSeries, 'steps' | 'xs'> | null,
  width: number,
  right: number,
): AxisScale {
  const linear = stepScale({ from: domain[0], to: domain[1] }, width, PLOT_LEFT, right);
  const axis = { right, domain, pixel: (value: number) => linear.x(value), value: (x: number) => linear.step(x) };
  if (!places) return { ...stepScale(range, width, PLOT_LEFT, right), ...axis, unit: 's' };
  const x = (step: number): number => linear.x(interpolate(places.steps, places.xs, step));
  return { range, width, x, step: (px) => interpolate(places.xs, places.steps, linear.step(px)), ...axis, unit: 'm' };
}

/** `from` never falls. Beyond its ends, the ends hold. */
function interpolate(from: readonly number[], to: readonly number[], at: number): number {
  const next = from.findIndex((each) => each >= at);
  if (next <= 0) return to.at(next) ?? 0;
  return to[next - 1] + ((to[next] - to[next - 1]) * (at - from[next - 1])) / (from[next] - from[next - 1]);
}

/** The outline of a rectangle. Many small marks are drawn as one path of these, which is far cheaper than elements. */
export function box(left: number, top: number, width: number, height: number): string {
  return `M${left.toFixed(1)} ${top.toFixed(1)}h${width.toFixed(1)}v${height.toFixed(1)}h${(-width).toFixed(1)}z`;
}
