import { Ellipsis, GripVertical, X } from 'lucide-react';
import { memo, useState, type CSSProperties, type MouseEvent, type PointerEvent, type ReactElement } from 'react';
import { draggable } from '../../charts/drag.ts';
import { trackDrag } from '../../charts/gestures.ts';
import { useWorkbench, workbench } from '../../hooks/workbench.ts';
import { labelOf } from '../../model/chart-edits.ts';
import { ContextMenu, IconButton, Menu, useSize, type MenuItem } from '../../ui/index.ts';
import { chartMenu, resize, traceMenu } from './chart-menus.ts';
import { ChartPlot, isStateLane, type PlotProps } from './chart-plot.tsx';
import { STATE_LANE_PX } from './state-lane.tsx';
import { useDrop } from './use-drop.ts';
import { XyPlot } from './xy-plot.tsx';

/** One chart of the stack: its legend and plot, its menus, and the handles that move and resize it. */
export const ChartRow = memo(function ChartRow(props: Omit<PlotProps, 'heightPx'>): ReactElement {
  const { chart, channels, scope } = props;
  const [measure, { height }] = useSize();
  const [pointedAt, setPointedAt] = useState<string>();
  const Plot = chart.x ? XyPlot : ChartPlot;
  const fixedPx = isStateLane(chart, channels) ? 6 + STATE_LANE_PX * scope.runs.length : chart.heightPx;
  const style: CSSProperties | undefined = fixedPx === undefined ? undefined : { flex: `0 0 ${fixedPx}px` };

  const trace =
    chart.traces.find(({ key }) => key === pointedAt) ?? (chart.traces.length === 1 ? chart.traces[0] : null);
  const items: MenuItem[] = [
    ...(trace ? [...traceMenu(chart, trace), 'separator' as const] : []),
    ...chartMenu(chart, height),
  ];
  const notePointedAt = ({ target }: MouseEvent): void =>
    setPointedAt((target as Element).closest<HTMLElement>('[data-trace]')?.dataset.trace);
  const dragEdge = (press: PointerEvent): void => {
    const start = press.clientY - press.currentTarget.getBoundingClientRect().top;
    trackDrag(press, (_, y) => y !== start && resize(chart, height + 1 + y - start));
  };
  return (
    <ContextMenu items={items}>
      <div
        ref={measure}
        className={`chart-row traces-${chart.traces.length} ${chart.x ? 'xy' : ''} ${style ? 'sized' : ''}`}
        role="group"
        aria-label={chart.title}
        style={style}
        onContextMenu={notePointedAt}
        {...useDrop(chart)}
      >
        <Plot {...props} heightPx={height} />
        <ChartActions chart={chart} heightPx={height} />
        <div
          className="chart-edge"
          onPointerDown={dragEdge}
          onDoubleClick={() => workbench.charts.change(chart, { heightPx: undefined })}
        />
      </div>
    </ContextMenu>
  );
});

const ChartActions = memo(function ChartActions({
  chart,
  heightPx,
}: Pick<PlotProps, 'chart' | 'heightPx'>): ReactElement {
  // Its menu depends on the order of the charts, and on the units of the signals.
  useWorkbench(({ charts, signals }) => [...charts.visible, signals.state.byKey]);
  return (
    <div className="chart-actions">
      <span className="chart-grip" title="Drag to move the chart" {...draggable({ chart })}>
        <GripVertical />
      </span>
      <Menu
        items={[
          ...chart.traces.map((each) => ({ label: labelOf(each), items: traceMenu(chart, each) })),
          'separator',
          ...chartMenu(chart, heightPx),
        ]}
      >
        <IconButton label={`Change ${chart.title}`} icon={Ellipsis} />
      </Menu>
      <IconButton label={`Remove ${chart.title}`} icon={X} onClick={() => workbench.charts.discardChart(chart)} />
    </div>
  );
});
