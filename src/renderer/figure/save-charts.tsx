/** Reading what a figure of the charts needs, and saving it. */
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import type { Chart } from '../../core/analysis/chart-layout.ts';
import { InputError } from '../../core/errors.ts';
import { readCurves, readSeries, type Scope } from '../charts/data.ts';
import { drawChart, drawCurves } from '../charts/drawing.ts';
import { axisScale } from '../charts/geometry.ts';
import { saveDrawing } from '../charts/picture.ts';
import { peersOf } from '../charts/styles.ts';
import { call, workbench } from '../hooks/workbench.ts';
import { keysOf } from '../model/chart-edits.ts';
import type { ShownRun } from '../model/shown-runs.ts';
import { resolveColor } from '../theme/theme.ts';
import { ChartFigure, PX_PER_MM, type Figure } from './chart-figure.tsx';

export type FigureSize = Pick<Figure, 'widthMm' | 'plotHeightMm'>;

/** Two columns of a journal. */
export const PAGE_SIZE: FigureSize = { widthMm: 180, plotHeightMm: 30 };
export const PNG_DPI = 600;
const BUCKETS_PER_MM = 5;

const X_LABELS = {
  time: 'Time (s)',
  'vehicle.distanceM': 'Distance driven (m)',
  'route.progressM': 'Distance along the route (m)',
};

/** A chart is left out if no run has any of its signals. */
export async function readFigure(shown: Scope, charts: readonly Chart[], size: FigureSize): Promise<Figure> {
  // One key serves the whole figure, so if dashes stand for a signal anywhere in it, they stand for a run nowhere.
  const solid = charts.some((chart) => peersOf(chart).length > 1);
  const runs = shown.runs.map((run, index): ShownRun => ({
    ...run,
    role: index > 0 ? 'overlay' : 'active',
    dash: solid ? [] : run.dash,
  }));
  const scope = { ...shown, runs };
  const { range, along } = scope;
  const channels = workbench.signals.state.byKey;
  const setting = { channels, heightPx: 3 * size.plotHeightMm * PX_PER_MM };
  const [{ domain, series }, bookmarks] = await Promise.all([
    readSeries(scope, keysOf(charts.filter(({ x }) => !x)), Math.round(BUCKETS_PER_MM * size.widthMm)),
    call('bookmarks.list', { runId: runs[0].id }),
  ]);
  const plot = async (chart: Chart): Promise<Figure['plots'][number]> => ({
    chart,
    drawing: chart.x
      ? drawCurves(chart, await readCurves(scope, chart), setting)
      : drawChart(chart, () => series, domain, setting),
  });
  const plots = await Promise.all(charts.map(plot));
  const scale = axisScale(range, domain, along ? series[0] : null, 1000, 0);
  return {
    ...size,
    plots: plots.filter(({ drawing }) => drawing.lines.some(({ points }) => points.length > 0)),
    runs,
    channels,
    xLabel: X_LABELS[along ?? 'time'],
    bookmarks: bookmarks
      .filter(({ step }) => step >= range.from && step <= range.to)
      .map(({ step, note }) => ({ at: scale.value(scale.x(step)), label: note })),
  };
}

/** It is dark on white, whatever the window's theme. */
export async function saveFigure(figure: Figure, name: string): Promise<void> {
  if (figure.plots.length === 0) throw new InputError('There is no chart with anything to draw. Add one first.');
  const paper = document.body.appendChild(
    Object.assign(document.createElement('div'), { className: 'paper', hidden: true }),
  );
  const root = createRoot(paper);
  flushSync(() => root.render(<ChartFigure {...figure} />));
  const finish = { resolve: (color: string) => resolveColor(color, paper), pngScale: PNG_DPI / 96 };
  const saved = saveDrawing(paper.querySelector('svg')!.cloneNode(true) as SVGElement, name, finish);
  root.unmount();
  paper.remove();
  await saved;
}

/** Every chart of the layout, with no questions asked. */
export async function saveCharts(scope: Scope, format: 'png' | 'svg'): Promise<void> {
  await saveFigure(await readFigure(scope, workbench.charts.visible, PAGE_SIZE), `${scope.runs[0].label}.${format}`);
}
