/** From the service's traces of one channel to the lines of its two plots. */
import type { DifferenceTrace, Line } from '../../../core/analysis/difference.ts';
import type { Span } from '../../../core/analysis/recording.ts';
import type { RunComparison, RunLabel } from '../../../protocol/compare.ts';
import type { BandPoint } from '../../charts/points.ts';
import type { ChartLine } from '../../charts/series-chart.tsx';
import { styleOf, type Lineup } from './lineup.ts';

/** Time counts from the anchor. */
export function secondsAt({ anchor, baseline }: RunComparison, step: number): number {
  return (step - (anchor?.baselineStep ?? 0)) / baseline.stepHz;
}

interface Drawing {
  readonly overlay: readonly ChartLine[];
  readonly difference: readonly ChartLine[];
  readonly band: readonly BandPoint[];
  readonly violations: readonly Span[];
}

/** There is one trace for each comparison. */
export function drawingOf(
  traces: readonly (DifferenceTrace | null)[],
  comparisons: readonly RunComparison[],
  focus: RunComparison,
  lineup: Lineup,
): Drawing {
  const trace = traces[comparisons.indexOf(focus)];
  const lineOf = (run: RunLabel, line: Line | undefined): ChartLine[] => {
    const style = styleOf(lineup, run);
    if (!line || !style) return [];
    const points = line.steps.map((step, index) => ({ x: secondsAt(focus, step), y: line.values[index] }));
    return [{ id: run.id, color: style.color, dash: style.dash, points, stepped: trace?.discrete }];
  };
  const { steps = [], low = [], high = [] } = trace?.band ?? {};
  return {
    overlay: [
      ...lineOf(focus.baseline, trace?.baseline),
      ...comparisons.flatMap(({ run }, index) => lineOf(run, traces[index]?.run)),
    ],
    difference: lineOf(focus.run, trace?.difference),
    band: steps.map((step, index) => ({ x: secondsAt(focus, step), y: [low[index], high[index]] })),
    violations: trace?.violations ?? [],
  };
}
