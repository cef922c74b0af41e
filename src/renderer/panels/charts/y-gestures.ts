/** The mouse on a chart's y axes. Zooming or panning one fixes its range, until that is released. */
import type { PointerEvent } from 'react';
import { isRange, type Axis, type Chart } from '../../../core/analysis/chart-layout.ts';
import { decadeOf, tidy } from '../../../core/analysis/ticks.ts';
import type { Drawing } from '../../charts/drawing.ts';
import { trackDrag, ZOOM_PER_WHEEL_PX } from '../../charts/gestures.ts';
import type { Frame } from '../../charts/lines.tsx';
import type { Domain } from '../../charts/points.ts';
import { workbench } from '../../hooks/workbench.ts';

export interface Plotted {
  readonly chart: Chart;
  readonly drawing: Drawing;
  readonly frame: Frame;
}

function domainOf({ drawing }: Plotted, axis: Axis): Domain | undefined {
  return axis === 'left' ? drawing.yDomain : drawing.rightDomain;
}

/** The axis whose gutter holds `x`, if any. */
export function axisAt(plotted: Plotted, x: number): Axis | null {
  const { chart, frame } = plotted;
  if (chart.lanes) return null;
  return x < frame.x ? 'left' : x > frame.x + frame.width && domainOf(plotted, 'right') ? 'right' : null;
}

/** Gives an axis, or both, the range that lies between two heights on the plot as it is now. */
export function showBetween(plotted: Plotted, top: number, bottom: number, only: Axis | null): void {
  const { chart, frame } = plotted;
  const changes: Partial<Chart> = {};
  for (const axis of only ? [only] : (['left', 'right'] as const)) {
    const domain = domainOf(plotted, axis);
    if (!domain || chart.lanes) continue;
    const [low, high] = [bottom, top].map((y) => domain[1] - ((y - frame.y) * (domain[1] - domain[0])) / frame.height);
    const grain = decadeOf(high - low, -3);
    if (isRange(low, high))
      changes[axis] = [tidy(Math.round(low / grain) * grain), tidy(Math.round(high / grain) * grain)];
  }
  workbench.charts.change(chart, changes);
}

/** About the pointer, which is `y` from the top of the plot. */
export function zoomY(plotted: Plotted, event: WheelEvent, y: number, axis: Axis | null): void {
  event.preventDefault();
  const { frame } = plotted;
  const factor = Math.exp(event.deltaY * ZOOM_PER_WHEEL_PX);
  showBetween(plotted, y + (frame.y - y) * factor, y + (frame.y + frame.height - y) * factor, axis);
}

export function panY(plotted: Plotted, press: PointerEvent, axis: Axis): void {
  const { frame } = plotted;
  const start = press.clientY - press.currentTarget.getBoundingClientRect().top;
  let moved = false;
  trackDrag(press, (_, y) => {
    moved ||= y !== start;
    if (moved) showBetween(plotted, frame.y + start - y, frame.y + frame.height + start - y, axis);
  });
}
