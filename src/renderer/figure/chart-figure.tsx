/** Charts set for print: framed plots on one axis, with labelled axes, keys and units, at a size in millimetres. */
import type { ReactElement, Ref } from 'react';
import type { Axis, Chart } from '../../core/analysis/chart-layout.ts';
import { ticksOf } from '../../core/analysis/ticks.ts';
import { labelTicks, type Tick } from '../charts/digits.ts';
import type { Drawing } from '../charts/drawing.ts';
import { Lines, type Frame } from '../charts/lines.tsx';
import type { Domain } from '../charts/points.ts';
import { yTicksOf } from '../charts/series-chart.tsx';
import { shownAs, swatchOf } from '../charts/styles.ts';
import { hasOwnTitle, labelOf, unitOf, type Channels } from '../model/chart-edits.ts';
import type { ShownRun } from '../model/shown-runs.ts';
import { FONT_PX, Key, keyRows, LINE_PX, textWidth, wrap, type KeyEntry } from './key.tsx';

export const PX_PER_MM = 96 / 25.4;
const PAD_PX = 4;
const GAP_PX = 9;
const X_AXIS_PX = 2 * LINE_PX + 6;
const X_TICK_SPACING_PX = 42;

export interface Figure {
  readonly plots: readonly { readonly chart: Chart; readonly drawing: Drawing }[];
  /** Each with the label that it has in the key. */
  readonly runs: readonly ShownRun[];
  readonly channels: Channels;
  /** Of the shared axis. */
  readonly xLabel: string;
  /** Along the shared axis. */
  readonly bookmarks: readonly Tick[];
  readonly widthMm: number;
  readonly plotHeightMm: number;
}

interface Scale {
  readonly domain: Domain;
  readonly ticks: readonly Tick[];
  /** In lines. */
  readonly title: readonly string[];
}

function withUnit(name: string, unit: string): string {
  return name && unit ? `${name} (${unit})` : name || unit;
}

function scaleOf({ chart, drawing }: Figure['plots'][number], side: Axis, figure: Figure): Scale | undefined {
  const domain = side === 'left' ? drawing.yDomain : drawing.rightDomain;
  if (!domain) return undefined;
  const heightPx = figure.plotHeightMm * PX_PER_MM;
  const traces = chart.traces.filter(({ axis = 'left', form }) => axis === side && !form);
  const units = new Set(traces.map((trace) => shownAs(chart, trace, figure.channels).unit).filter(Boolean));
  const name = traces.length === 1 ? labelOf(traces[0]) : hasOwnTitle(chart) && side === 'left' ? chart.title : '';
  const states = traces.length === 1 ? figure.channels.get(traces[0].key)?.states : undefined;
  const named = states?.map((label, at) => ({ at, label })).filter(({ at }) => at >= domain[0] && at <= domain[1]);
  const ticks =
    named ??
    (side === 'left' ? drawing.yTicks : null) ??
    yTicksOf(domain, 1.3 * heightPx, side === 'left' && drawing.wholeNumbers);
  return { domain, ticks, title: wrap(withUnit(name, [...units].join(', ')), heightPx + GAP_PX) };
}

/** Wide enough for the widest of the scales, so that the plots line up. */
function gutterOf(scales: readonly (Scale | undefined)[]): number {
  const present = scales.filter((scale) => scale !== undefined);
  const labels = present.flatMap(({ ticks }) => ticks.map(({ label }) => textWidth(label)));
  return PAD_PX + 8 + Math.max(0, ...labels) + LINE_PX * Math.max(0, ...present.map(({ title }) => title.length));
}

function signalKey(chart: Chart, runs: readonly ShownRun[]): KeyEntry[] {
  return chart.traces.flatMap((trace) => {
    const swatch = swatchOf(chart, trace, runs);
    return swatch ? [{ ...swatch, label: labelOf(trace) + (trace.axis === 'right' ? ' (right)' : '') }] : [];
  });
}

export function ChartFigure({ ref, ...figure }: Figure & { ref?: Ref<SVGSVGElement> }): ReactElement {
  const { plots, runs, channels, widthMm, plotHeightMm } = figure;
  const width = widthMm * PX_PER_MM;
  const [lefts, rights] = (['left', 'right'] as const).map((side) => plots.map((plot) => scaleOf(plot, side, figure)));
  const x = gutterOf(lefts);
  const inner = Math.max(1, width - x - gutterOf(rights));

  const runKey = keyRows(runs, width - x);
  let y = PAD_PX + runKey.length * LINE_PX + GAP_PX;
  const parts = [];
  for (const [index, { chart, drawing }] of plots.entries()) {
    const key = keyRows(signalKey(chart, runs), width - x);
    const frame = { x, y: y + key.length * LINE_PX, width: inner, height: plotHeightMm * PX_PER_MM };
    const xLabel = chart.x ? withUnit(labelOf(chart.x), unitOf(chart.x, channels)) : figure.xLabel;
    const endsAxis = chart.x !== undefined || index === plots.length - 1 || plots[index + 1].chart.x !== undefined;
    parts.push(
      <g key={chart.title}>
        <Key rows={key} x={x} y={y - 2} />
        <XScale domain={drawing.xDomain} frame={frame} title={endsAxis ? xLabel : null} />
        <YScale {...lefts[index]!} frame={frame} side="left" titleX={PAD_PX} />
        {rights[index] && <YScale {...rights[index]} frame={frame} side="right" titleX={width - PAD_PX} />}
        <Lines {...drawing} frame={frame} />
        {!chart.x && <Notes marks={figure.bookmarks} domain={drawing.xDomain} frame={frame} labelled={index === 0} />}
        {chart.lanes && <LaneNames chart={chart} drawing={drawing} frame={frame} />}
        <rect {...frame} fill="none" stroke="var(--text)" strokeWidth={0.6} />
      </g>,
    );
    y = frame.y + frame.height + (endsAxis ? X_AXIS_PX : 3) + (index < plots.length - 1 ? GAP_PX : 0);
  }
  return (
    <svg
      ref={ref}
      width={`${widthMm}mm`}
      height={`${(y / PX_PER_MM).toFixed(2)}mm`}
      viewBox={`0 0 ${width.toFixed(2)} ${y.toFixed(2)}`}
      fontFamily="Helvetica, Arial, sans-serif"
      fontSize={FONT_PX}
      fill="var(--text)"
    >
      <rect width="100%" height="100%" fill="var(--surface)" />
      {runs.length > 1 ? (
        <Key rows={runKey} x={x} y={PAD_PX} />
      ) : (
        <text x={x} y={PAD_PX + FONT_PX}>
          {runKey[0][0].label}
        </text>
      )}
      {parts}
    </svg>
  );
}

function across([low, high]: Domain, frame: Frame, at: number): number {
  return frame.x + (frame.width * (at - low)) / (high - low);
}

function up([low, high]: Domain, frame: Frame, at: number): number {
  return frame.y + (frame.height * (high - at)) / (high - low);
}

/** With no title it has no numbers either, and the plot below gives them. */
function XScale({ domain, frame, title }: { domain: Domain; frame: Frame; title: string | null }): ReactElement {
  const ticks = labelTicks(ticksOf(domain, frame.width / X_TICK_SPACING_PX));
  const bottom = frame.y + frame.height;
  const marks = (from: number, length: number): string =>
    ticks.map(({ at }) => `M${across(domain, frame, at)} ${from}v${length}`).join('');
  return (
    <g textAnchor="middle">
      <path d={marks(frame.y, frame.height)} stroke="var(--border)" strokeWidth={0.5} />
      <path d={marks(bottom, 3)} stroke="var(--text)" strokeWidth={0.6} />
      {title !== null && (
        <>
          {ticks.map(({ at, label }) => (
            <text key={at} x={across(domain, frame, at)} y={bottom + LINE_PX + 1}>
              {label}
            </text>
          ))}
          <text x={frame.x + frame.width / 2} y={bottom + 2 * LINE_PX + 2}>
            {title}
          </text>
        </>
      )}
    </g>
  );
}

function YScale({
  domain,
  ticks,
  title,
  frame,
  side,
  titleX,
}: Scale & { frame: Frame; side: Axis; titleX: number }): ReactElement {
  const [edge, out] = side === 'left' ? [frame.x, -1] : [frame.x + frame.width, 1];
  const marks = (length: number): string =>
    ticks.map(({ at }) => `M${edge} ${up(domain, frame, at)}h${length}`).join('');
  const firstX = titleX + FONT_PX - (side === 'left' ? 0 : title.length * LINE_PX);
  return (
    <g>
      {side === 'left' && <path d={marks(frame.width)} stroke="var(--border)" strokeWidth={0.5} />}
      <path d={marks(3 * out)} stroke="var(--text)" strokeWidth={0.6} />
      {ticks.map(({ at, label }) => (
        <text
          key={at}
          x={edge + 5 * out}
          y={up(domain, frame, at) + 0.35 * FONT_PX}
          textAnchor={side === 'left' ? 'end' : 'start'}
        >
          {label}
        </text>
      ))}
      {title.map((line, index) => (
        <text
          key={index}
          transform={`translate(${firstX + index * LINE_PX} ${frame.y + frame.height / 2}) rotate(-90)`}
          textAnchor="middle"
        >
          {line}
        </text>
      ))}
    </g>
  );
}

interface NotesProps {
  marks: readonly Tick[];
  domain: Domain;
  frame: Frame;
  labelled: boolean;
}

function Notes({ marks, domain, frame, labelled }: NotesProps): ReactElement[] {
  const xs = [...marks.map(({ at }) => across(domain, frame, at)), frame.x + frame.width];
  return marks.map(({ label }, index) => (
    <g key={index}>
      <path
        d={`M${xs[index]} ${frame.y}v${frame.height}`}
        stroke="var(--text-muted)"
        strokeWidth={0.6}
        strokeDasharray="2 2"
      />
      {labelled && (
        <text x={xs[index] + 3} y={frame.y + LINE_PX - 2} fill="var(--text-muted)">
          {wrap(label, xs[index + 1] - xs[index] - 4, 1)}
        </text>
      )}
    </g>
  ));
}

function LaneNames({ chart, drawing, frame }: Figure['plots'][number] & { frame: Frame }): ReactElement[] {
  return chart.traces.map((trace, index) => (
    <text
      key={trace.key}
      x={frame.x + 4}
      y={up(drawing.yDomain, frame, drawing.yTicks![index].at) - 4}
      fill="var(--text-muted)"
    >
      {labelOf(trace)}
    </text>
  ));
}
