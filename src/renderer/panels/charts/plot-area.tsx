import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type MouseEvent,
  type PointerEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import type { AxisScale } from '../../charts/geometry.ts';
import { DRAG_PX, pressPlot, stepUnder, trackDrag, turnWheel } from '../../charts/gestures.ts';
import { workbench } from '../../hooks/workbench.ts';
import { rangeBetween } from '../../model/range.ts';
import { axisAt, panY, showBetween, zoomY, type Plotted } from './y-gestures.ts';

interface PlotAreaProps {
  /** Null where the plot has no y axis. */
  plotted: Plotted | null;
  /** Null where it does not lie along the shared axis. */
  scale: AxisScale | null;
  /** In place of moving the cursor or selecting. */
  onPress?: (press: PointerEvent) => void;
  children: ReactNode;
}

interface Box {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

function placeOf(event: { clientX: number; clientY: number }, plot: Element): [x: number, y: number] {
  const { left, top } = plot.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** Takes the mouse for a plot. Ctrl turns a drag into a box to zoom to, and the wheel onto the y axes. */
export function PlotArea({ plotted, scale, onPress, children }: PlotAreaProps): ReactElement {
  const area = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState<Box | null>(null);
  const axisUnder = (event: MouseEvent | WheelEvent): ReturnType<typeof axisAt> =>
    plotted && axisAt(plotted, placeOf(event, area.current!)[0]);

  const onWheel = useEffectEvent((event: WheelEvent): void => {
    const axis = axisUnder(event);
    if (plotted && (axis || event.ctrlKey || event.metaKey))
      zoomY(plotted, event, placeOf(event, area.current!)[1], axis);
    else if (scale) turnWheel(event, area.current!, scale);
  });
  // React's own wheel listeners are passive, and could not keep the stack from scrolling too.
  useEffect(() => {
    const listening = new AbortController();
    area.current!.addEventListener('wheel', (event) => onWheel(event), { passive: false, signal: listening.signal });
    return () => listening.abort();
  }, []);

  const dragBox = (press: PointerEvent): void => {
    const [startX, startY] = placeOf(press, press.currentTarget);
    let last: Box;
    const move = (x: number, y: number): void => {
      const [left, top] = [Math.min(x, startX), Math.min(y, startY)];
      setBox((last = { left, top, width: Math.abs(x - startX), height: Math.abs(y - startY) }));
    };
    trackDrag(press, move, () => {
      const { left, top, width, height } = last;
      setBox(null);
      if (plotted && height >= DRAG_PX) showBetween(plotted, top, top + height, null);
      if (scale && width >= DRAG_PX)
        workbench.view.setRange(rangeBetween(stepUnder(scale, left), stepUnder(scale, left + width)));
    });
  };
  const press = (event: PointerEvent): void => {
    const axis = axisUnder(event);
    if (event.button === 0 && plotted && axis) panY(plotted, event, axis);
    else if (event.button === 0 && (event.ctrlKey || event.metaKey)) dragBox(event);
    else if (event.button === 0 && onPress) onPress(event);
    else if (scale) pressPlot(event, scale);
  };
  const fit = (event: MouseEvent): void => {
    const axis = axisUnder(event);
    if (plotted && axis) workbench.charts.change(plotted.chart, { [axis]: undefined });
    else workbench.view.setRange(null);
  };
  return (
    <div ref={area} className="chart-plot" onPointerDown={press} onDoubleClick={fit}>
      {children}
      {plotted && !plotted.chart.lanes && <span className="axis-grip" style={{ left: 0, width: plotted.frame.x }} />}
      {plotted?.drawing.rightDomain && (
        <span className="axis-grip" style={{ left: plotted.frame.x + plotted.frame.width, right: 0 }} />
      )}
      {box && <span className="zoom-box" style={box} />}
    </div>
  );
}
