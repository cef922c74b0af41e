import { ArrowUpToLine, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Channel } from '../../../core/kernel/channel.ts';
import type { StepScale } from '../../charts/geometry.ts';
import { pressPlot } from '../../charts/gestures.ts';
import type { Query } from '../../hooks/use-query.ts';
import { workbench } from '../../hooks/workbench.ts';
import type { Chart } from '../../model/charts.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { Button, IconButton, Loading } from '../../ui/index.ts';
import { ChartLegend } from './chart-legend.tsx';
import { ChartPlot } from './chart-plot.tsx';
import { HoverReadout } from './hover-readout.tsx';
import { STATE_LANE_PX } from './state-lane.tsx';
import { isReplayed, type ChartData } from './use-chart-data.ts';

interface ChartRowProps {
  chart: Chart;
  channels: ReadonlyMap<string, Channel>;
  runs: readonly ShownRun[];
  query: Query<ChartData>;
  scale: StepScale;
}

/** One chart of the stack: its legend, its plot or why there is none, and its buttons. */
export function ChartRow({ chart, channels, runs, query: { data, error, retry }, scale }: ChartRowProps): ReactElement {
  const { key } = chart.traces[0];
  const channel = channels.get(key);
  const style = channel?.states ? { flex: 'none', minHeight: 6 + STATE_LANE_PX * runs.length } : undefined;
  return (
    <div className={`chart-row traces-${chart.traces.length}`} role="group" aria-label={chart.title} style={style}>
      <ChartLegend chart={chart} channels={channels} runs={runs} />
      {error ? (
        <div className="row chart-error">
          <span className="danger" title={error.message}>
            {error.message}
          </span>
          <Button onClick={retry}>Try again</Button>
        </div>
      ) : (
        <div className="chart-plot" onPointerDown={pressPlot} onDoubleClick={() => workbench.view.setRange(null)}>
          {data?.series[0].envelopes.has(key) ? (
            <>
              <ChartPlot chart={chart} channel={channel} series={data.series} scale={scale} />
              <HoverReadout chart={chart} channels={channels} series={data.series} scale={scale} />
            </>
          ) : (
            <Loading label={isReplayed(key) ? 'Replaying the run…' : undefined} />
          )}
        </div>
      )}
      <div className="chart-actions">
        <IconButton
          label={`Move ${chart.title} to the top`}
          icon={ArrowUpToLine}
          onClick={() => workbench.charts.raise(chart)}
        />
        <IconButton label={`Remove ${chart.title}`} icon={X} onClick={() => workbench.charts.remove(chart)} />
      </div>
    </div>
  );
}
