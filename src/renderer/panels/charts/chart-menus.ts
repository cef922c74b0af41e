/** What can be done to a chart, and to one of its signals. */
import { CHART_HEIGHT_PX, type Chart, type Signal, type Trace } from '../../../core/analysis/chart-layout.ts';
import { isDerivedKey, operandOf } from '../../../core/analysis/derived.ts';
import { workbench } from '../../hooks/workbench.ts';
import { chartOf, labelOf, unitOf } from '../../model/chart-edits.ts';
import { clamp } from '../../model/range.ts';
import type { MenuItem } from '../../ui/index.ts';

const RESIZE_FACTOR = 1.5;

const { charts } = workbench;

export function resize(chart: Chart, heightPx: number): void {
  charts.change(chart, { heightPx: Math.round(clamp(heightPx, CHART_HEIGHT_PX.min, CHART_HEIGHT_PX.max)) });
}

export function chartMenu(chart: Chart, heightPx: number): MenuItem[] {
  const { visible } = charts;
  const disabled = chart.lanes;
  return [
    { label: 'Add a signal…', disabled, onSelect: () => charts.openDialog({ kind: 'signal', chart }) },
    { label: 'Add a derived signal…', disabled, onSelect: () => charts.openDialog({ kind: 'derive', chart }) },
    { label: 'Range and names…', onSelect: () => charts.openDialog({ kind: 'axes', chart }) },
    chart.x
      ? { label: 'Plot along the shared axis', onSelect: () => charts.change(chart, { x: undefined }) }
      : { label: 'Plot against a signal (XY)…', disabled, onSelect: () => charts.openDialog({ kind: 'x', chart }) },
    'separator',
    { label: 'Move to the top', disabled: chart === visible[0], onSelect: () => charts.add(chart, visible[0]) },
    { label: 'Move up', disabled: chart === visible[0], onSelect: () => charts.shift(chart, -1) },
    { label: 'Move down', disabled: chart === visible.at(-1), onSelect: () => charts.shift(chart, 1) },
    { label: 'Taller', onSelect: () => resize(chart, heightPx * RESIZE_FACTOR) },
    { label: 'Shorter', onSelect: () => resize(chart, heightPx / RESIZE_FACTOR) },
    'separator',
    { label: 'Remove the chart', onSelect: () => charts.discardChart(chart) },
  ];
}

export function traceMenu(chart: Chart, trace: Trace): MenuItem[] {
  const { key } = trace;
  const [name, operand, unit] = [labelOf(trace), operandOf(key), unitOf(trace, workbench.signals.state.byKey)];
  const rate: Signal = { key: `=rate(${operand})`, label: `Rate of ${name}`.slice(0, 200), unit: perSecond(unit) };
  const mean: Signal = { key: `=movingMean(${operand}, 1)`, unit };
  const other = trace.axis === 'right' ? 'left' : 'right';
  const disabled = chart.lanes ?? chart.traces.length < 2;
  const edit = (): void => charts.openDialog({ kind: 'derive', chart, from: trace, replaces: key });
  const split = (): void => {
    charts.addBelow(chartOf({ key, label: trace.label, unit: trace.unit }), chart);
    charts.removeSignal(chart, key);
  };
  return [
    ...(isDerivedKey(key) ? [{ label: 'Edit the expression…', onSelect: edit }] : []),
    { label: 'Chart its rate', onSelect: () => charts.addBelow(chartOf(rate), chart) },
    { label: 'Add its moving mean…', onSelect: () => charts.openDialog({ kind: 'derive', chart, from: mean }) },
    { label: `Move it to the ${other} axis`, disabled, onSelect: () => charts.addSignal(chart, trace, other) },
    { label: 'Give it a chart of its own', disabled: chart.traces.length < 2, onSelect: split },
    { label: 'Remove the signal', onSelect: () => charts.removeSignal(chart, key) },
  ];
}

function perSecond(unit: string): string {
  return (unit.endsWith('/s') ? `${unit}²` : `${unit || 1}/s`).slice(0, 20);
}
