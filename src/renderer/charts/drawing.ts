/** From a chart and its data to lines and axes, for the window and for a figure alike. */
import type { Axis, Chart, Trace } from '../../core/analysis/chart-layout.ts';
import { figure } from '../../core/numbers.ts';
import type { Envelope } from '../../protocol/data.ts';
import type { Channels } from '../model/chart-edits.ts';
import { GHOST_OPACITY, type ShownRun } from '../model/shown-runs.ts';
import type { RunCurves, RunSeries } from './data.ts';
import type { Tick } from './digits.ts';
import type { ChartLine, Contents } from './lines.tsx';
import { domainOf, narrowRamps, outlineOf, type Domain } from './points.ts';
import { peersOf, shownAs, styleOf } from './styles.ts';

/** The depth at which a buffered queue is trimmed. */
const TRIM_DEPTH = 10;
/** The queue's axis reaches at least this far, so that a healthy depth of one or two looks small. */
const QUIET_DEPTH = 6;
/** How much of a lane's height its tallest spike takes. */
const LANE_FILL = 0.8;
/** A spread of less than this is hidden by the line itself. */
const SLIGHT_PX = 0.6;
const FADED_OPACITY = 0.15;
const BREAK = { x: 0, y: null };

export interface Drawing extends Contents {
  readonly xDomain: Domain;
  readonly yDomain: Domain;
  readonly rightDomain?: Domain;
  readonly yTicks?: readonly Tick[];
  readonly wholeNumbers?: boolean;
}

export interface Setting {
  readonly channels: Channels;
  readonly heightPx: number;
  /** The id of a run that stands out. */
  readonly highlighted?: string | null;
}

/** `seriesOf` gives a key's series in every run. */
export function drawChart(
  chart: Chart,
  seriesOf: (key: string) => readonly RunSeries[],
  xDomain: Domain,
  setting: Setting,
): Drawing {
  const { channels, heightPx } = setting;
  const extremes = ({ key }: Trace): number[] =>
    seriesOf(key).flatMap(({ envelopes }) => extremesOf(envelopes.get(key)?.min, envelopes.get(key)?.max));
  const isWhole = ({ key, axis }: Trace): boolean =>
    (chart.counts === true && axis !== 'right' && !key.startsWith('=')) ||
    ['count', 'state'].includes(channels.get(key)?.aggregate ?? '');
  const linesOf = (trace: Trace, y: (value: number) => number, slight: number): ChartLine[] => {
    const series = seriesOf(trace.key);
    const runs = series.map(({ run }) => run);
    const stepped = isWhole(trace) || shownAs(chart, trace, channels).factor !== 1;
    return series.map((ofRun) => {
      const line = { ...lookOf(chart, trace, ofRun.run, runs, setting), stepped, points: [] };
      const envelope = ofRun.envelopes.get(trace.key);
      return envelope ? shaped(line, trace, ofRun, envelope, y, slight) : line;
    });
  };

  if (chart.lanes) {
    // The lanes stack from the top down. Each is scaled to its own peak, which labels it.
    const lanes = chart.traces.map((trace, index) => {
      const [at, peak] = [chart.traces.length - 1 - index, Math.max(0, ...extremes(trace))];
      const lines = linesOf(trace, (value) => at + (LANE_FILL * value) / (peak || 1), 0);
      return { lines, at, label: peak > 0 ? `≤ ${figure(peak)}` : '0' };
    });
    const yTicks = lanes.map(({ at, label }) => ({ at, label }));
    return { xDomain, yDomain: [0, lanes[0].at + LANE_FILL], yTicks, lines: lanes.flatMap(({ lines }) => lines) };
  }

  const isQueue = chart.traces[0].key === 'timing.queueDepth';
  const trimmed = isQueue && seriesOf(chart.traces[0].key).some(({ run }) => run.delivery === 'buffered');
  const domains = domainsOf(chart, channels, extremes, isQueue ? [0, trimmed ? TRIM_DEPTH + 2 : QUIET_DEPTH] : []);
  const lines = chart.traces.flatMap((trace) => {
    const { factor } = shownAs(chart, trace, channels);
    return linesOf(trace, (value) => factor * value, (SLIGHT_PX * spanOf(domains, trace)) / heightPx / factor);
  });
  const wholeNumbers = !chart.left && chart.traces.every((trace) => trace.axis === 'right' || isWhole(trace));
  return {
    xDomain,
    ...domains,
    lines,
    wholeNumbers,
    references: trimmed ? [{ y: TRIM_DEPTH, label: 'trim depth' }] : [],
  };
}

/** An XY plot. */
export function drawCurves(chart: Chart, all: readonly RunCurves[], setting: Setting): Drawing {
  const runs = all.map(({ run }) => run);
  const extremes = (axis: 'xs' | 'ys', { key }: Trace): number[] =>
    all.flatMap(({ curves }) => extremesOf(curves.get(key)?.[axis]));
  const lines = chart.traces.flatMap((trace) =>
    all.map(({ run, curves }): ChartLine => {
      const { xs = [], ys = [] } = curves.get(trace.key) ?? {};
      const { factor } = shownAs(chart, trace, setting.channels);
      const points = xs.map((x, index) => (Number.isFinite(x + ys[index]) ? { x, y: factor * ys[index] } : BREAK));
      return { ...lookOf(chart, trace, run, runs, setting), points };
    }),
  );
  const xDomain = domainOf(chart.traces.flatMap((trace) => extremes('xs', trace)));
  return { xDomain, ...domainsOf(chart, setting.channels, (trace) => extremes('ys', trace)), lines };
}

type Domains = Pick<Drawing, 'yDomain' | 'rightDomain'>;

/** Of the axis that a signal is read against. */
export function spanOf({ yDomain, rightDomain }: Domains, { axis }: Trace): number {
  const [low, high] = (axis === 'right' && rightDomain) || yDomain;
  return high - low;
}

function domainsOf(
  chart: Chart,
  channels: Channels,
  extremes: (trace: Trace) => number[],
  held: number[] = [],
): Domains {
  const on = (side: Axis): Trace[] => chart.traces.filter(({ axis = 'left' }) => axis === side);
  const values = (side: Axis): number[] =>
    on(side).flatMap((trace) => extremes(trace).map((value) => value * shownAs(chart, trace, channels).factor));
  return {
    yDomain: chart.left ?? domainOf([...held, ...values('left')]),
    rightDomain: on('right').length > 0 ? (chart.right ?? domainOf(values('right'))) : undefined,
  };
}

/** The least and the greatest, or nothing if there is no number. */
function extremesOf(lows: ArrayLike<number> = [], highs = lows): number[] {
  let [least, greatest] = [Infinity, -Infinity];
  for (let i = 0; i < lows.length; i++) {
    if (!Number.isFinite(lows[i] + highs[i])) continue;
    least = Math.min(least, lows[i]);
    greatest = Math.max(greatest, highs[i]);
  }
  return least <= greatest ? [least, greatest] : [];
}

/** Where dashes do not tell the runs apart, or there are many, each run's number lies on its line. */
function lookOf(
  chart: Chart,
  trace: Trace,
  run: ShownRun,
  runs: readonly ShownRun[],
  { highlighted }: Setting,
): Omit<ChartLine, 'points'> {
  const peers = peersOf(chart);
  const faded = highlighted !== run.id && runs.some(({ id }) => id === highlighted);
  const undashed = peers.length > 1 || runs[1]?.dash.length === 0;
  // The timing charts' lines lie on one another, and numbers would only hide them.
  const crowded = runs.length > 2 && !chart.inMs && !chart.counts;
  const tagged = trace === peers[0] && runs.length > 1 && (undashed || crowded);
  return {
    id: `${trace.key} ${run.id}`,
    ...styleOf(chart, trace, run, runs.length),
    opacity: faded ? FADED_OPACITY : run.role === 'ghost' && runs.length > 1 ? GHOST_OPACITY : 1,
    onRight: trace.axis === 'right',
    tag: tagged ? { text: `#${run.number}`, share: (runs.indexOf(run) + 0.6) / (runs.length + 0.2) } : undefined,
  };
}

function shaped(
  line: ChartLine,
  { form }: Trace,
  { run, steps, xs }: RunSeries,
  envelope: Envelope,
  y: (value: number) => number,
  slight: number,
): ChartLine {
  const middle = (bucket: number): number => (line.stepped ? 0 : (1 - 1 / (steps[bucket + 1] - steps[bucket])) / 2);
  const x = (bucket: number): number => xs[bucket] + (xs[bucket + 1] - xs[bucket]) * middle(bucket);
  if (form === 'shaded') {
    // The least low water is the one that matters. Only the active run's is shaded, or it would bury the rest.
    const points = outlineOf({ min: envelope.min, max: envelope.min }, x, y).upper;
    return { ...line, points, width: 0.75, ...(run.role === 'active' && { filled: true, color: 'var(--ghost)' }) };
  }
  const { upper, lower, spread } = outlineOf(line.stepped ? envelope : narrowRamps(envelope), x, y, slight);
  if (form === 'limit') return { ...line, points: upper, color: 'var(--danger)', width: 1 };
  return { ...line, points: [...upper, BREAK, ...lower], spread };
}
