/**
 * All that lies inside a plot's axes. A line is one path that is worked out here, since as a series of Recharts' own
 * each would go through its store, and a hundred of those take too long.
 */
import type { ReactElement } from 'react';
import { Curve } from 'recharts';
import type { LineStyle } from '../model/line-style.ts';
import { clamp } from '../model/range.ts';
import type { BandPoint, Domain, Point } from './points.ts';

export interface ChartLine extends LineStyle {
  readonly id: string;
  /** A few thousand at most. */
  readonly points: readonly Point[];
  /** Each value holds until the next, as counts do. */
  readonly stepped?: boolean;
  /** Shaded between the least and greatest values, where many samples share a few pixels. */
  readonly spread?: readonly BandPoint[];
  /** Shaded down to zero. */
  readonly filled?: boolean;
  readonly width?: number;
  readonly opacity?: number;
  /** It is read against the second axis. */
  readonly onRight?: boolean;
  /** A few characters that lie on the line, at a share of the plot's width. */
  readonly tag?: { readonly text: string; readonly share: number };
}

export interface Contents {
  readonly lines: readonly ChartLine[];
  readonly band?: readonly BandPoint[];
  /** Dashed horizontal lines, which show only when they are within the domain. */
  readonly references?: readonly { readonly y: number; readonly label: string }[];
}

export interface Frame {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

interface LinesProps extends Contents {
  frame: Frame;
  xDomain: Domain;
  yDomain: Domain;
  rightDomain?: Domain;
}

/** From a value to a pixel within the frame. */
type Place = (value: number) => number;

/** So that a line along the frame's edge keeps its whole width. */
const BLEED_PX = 2;
/** Dashes are laid along the whole of a line, however far out of sight it goes. */
const FAR_PX = 3000;

function placing([low, high]: Domain, start: number, end: number): Place {
  const perUnit = (end - start) / (high - low || 1);
  return (value) => Math.round(10 * clamp(start + (value - low) * perUnit, -FAR_PX, FAR_PX + start + end)) / 10;
}

export function Lines({ lines, band, references, frame, xDomain, yDomain, rightDomain }: LinesProps): ReactElement {
  const { width, height } = frame;
  const x = placing(xDomain, 0, width);
  const [left, right] = [yDomain, rightDomain ?? yDomain].map((domain) => placing(domain, height + BLEED_PX, BLEED_PX));
  const yOf = (line: ChartLine): Place => (line.onRight ? right : left);
  // Dashes lie over a solid line, so that both show where they agree. A faint line lies under both.
  const layer = ({ opacity = 1, dash }: ChartLine): number => (opacity < 1 ? -1 : Math.sign(dash.length));
  return (
    <svg x={frame.x} y={frame.y - BLEED_PX} width={width} height={height + 2 * BLEED_PX} fontSize={10}>
      {band && <path d={areaOf(band, x, left)} fill="var(--good)" fillOpacity={0.14} />}
      {references?.map(({ y, label }) => (
        <g key={label}>
          <path d={`M0 ${left(y)}h${width}`} stroke="var(--text-muted)" strokeDasharray="3 3" />
          <text x={width - 5} y={left(y) - 4} textAnchor="end" fill="var(--text-muted)">
            {left(y) <= height + BLEED_PX && label}
          </text>
        </g>
      ))}
      {lines.map((line) => shading(line, x, yOf(line)))}
      {lines.toSorted((a, b) => layer(a) - layer(b)).map((line) => stroke(line, x, yOf(line)))}
      {lines.map((line) => tag(line, x, yOf(line), frame))}
    </svg>
  );
}

function shading(line: ChartLine, x: Place, y: Place): ReactElement | null {
  const { id, points, spread = [], filled, stepped, color, opacity = 1 } = line;
  const band = filled
    ? points.map((point): BandPoint => ({ x: point.x, y: point.y === null ? null : [0, point.y] }))
    : spread;
  if (band.length === 0) return null;
  return <path key={id} d={areaOf(band, x, y, stepped)} fill={color} fillOpacity={0.24 * opacity} />;
}

function stroke(line: ChartLine, x: Place, y: Place): ReactElement {
  const { id, points, stepped, color, dash, width = 1.25, opacity = 1 } = line;
  return (
    <Curve
      key={id}
      className="recharts-line-curve"
      path={pathOf(points, x, y, stepped)}
      fill="none"
      stroke={color}
      strokeWidth={width}
      strokeOpacity={opacity}
      strokeDasharray={dash.join(' ') || undefined}
      strokeLinejoin="bevel"
    />
  );
}

function tag(line: ChartLine, x: Place, y: Place, { width, height }: Frame): ReactElement | null {
  if (!line.tag) return null;
  const { points, stepped, color, opacity } = line;
  const left = line.tag.share * width;
  const next = points.findIndex((point) => x(point.x) >= left);
  const [from, to] = [points[next - 1], points[next]];
  if (next < 1 || from.y === null || to.y === null) return null;
  const top = y(from.y + (stepped ? 0 : ((to.y - from.y) * (left - x(from.x))) / (x(to.x) - x(from.x))));
  if (top < 0 || top > height + 2 * BLEED_PX) return null;
  const half = 3 * line.tag.text.length + 2;
  return (
    <g key={line.id} transform={`translate(${left} ${clamp(top, 6, height - 2)})`} opacity={opacity}>
      <rect x={-half} y={-5.5} width={2 * half} height={11} rx={3} fill="var(--surface)" stroke={color} />
      <text y={3.2} textAnchor="middle" fill={color} fontSize={9} fontWeight={600}>
        {line.tag.text}
      </text>
    </g>
  );
}

function pathOf(points: readonly Point[], x: Place, y: Place, stepped = false): string {
  let path = '';
  let joined = false;
  for (const point of points) {
    if (point.y !== null) {
      const [left, top] = [x(point.x), y(point.y)];
      path += !joined ? `M${left} ${top}` : stepped ? `H${left}V${top}` : `L${left} ${top}`;
    }
    joined = point.y !== null;
  }
  return path;
}

/** Each unbroken part goes along its top, and back along its bottom. */
function areaOf(band: readonly BandPoint[], x: Place, y: Place, stepped = false): string {
  let [path, back] = ['', ''];
  for (const point of [...band, { x: 0, y: null }]) {
    if (point.y === null) {
      path += back;
      back = '';
      continue;
    }
    const [left, bottom, top] = [x(point.x), y(point.y[0]), y(point.y[1])];
    path += !back ? `M${left} ${top}` : stepped ? `H${left}V${top}` : `L${left} ${top}`;
    back = (stepped ? `V${bottom}H${left}` : `L${left} ${bottom}`) + (back || 'z');
  }
  return path;
}
