/** The report's plots, as inline SVG that takes its colours from the page's style sheet. */
import { ticksOf } from '../../../core/analysis/ticks.ts';
import { figure } from '../../../core/analysis/wording.ts';
import { markup, type Markup } from './markup.ts';

export interface Curve {
  /** `baseline`, `run`, or `band` for an outline to fill. */
  readonly style: 'baseline' | 'run' | 'band';
  readonly x: readonly number[];
  readonly y: readonly number[];
  /** Each value holds until the next. */
  readonly stairs?: boolean;
}

export interface Plot {
  readonly title: string;
  readonly xLabel: string;
  readonly curves: readonly Curve[];
  /** Stretches of x to mark along the top. */
  readonly marks?: readonly (readonly [number, number])[];
  /** One scale for both axes, as a map needs. */
  readonly equalScales?: boolean;
}

const [WIDTH, HEIGHT] = [520, 220];
const TICK_DIGITS = 6;
const AREA = { left: 62, right: 508, top: 10, bottom: 182 };

type Extent = readonly [low: number, high: number];

export function drawPlot({ title, xLabel, curves, marks = [], equalScales }: Plot): Markup {
  let xs = extentOf(curves.flatMap(({ x }) => x));
  let ys = widen(extentOf(curves.flatMap(({ y }) => y)), 1.1);
  if (equalScales) {
    const ratio = ((xs[1] - xs[0]) / (AREA.right - AREA.left)) * ((AREA.bottom - AREA.top) / (ys[1] - ys[0]));
    [xs, ys] = [widen(xs, Math.max(1, 1 / ratio)), widen(ys, Math.max(1, ratio))];
  }
  const across = scale(xs, AREA.left, AREA.right);
  const up = scale(ys, AREA.bottom, AREA.top);
  const path = ({ x, y, stairs }: Curve): string =>
    x
      .map((at, i) => `${i === 0 ? 'M' : stairs ? 'H' : 'L'}${across(at)}${i && stairs ? 'V' : ' '}${up(y[i])}`)
      .join('');

  const columns = ticksOf(xs, 8).map(
    (x) => markup`<path class="grid" d="M${across(x)} ${AREA.top}V${AREA.bottom}"/>
      <text x="${across(x)}" y="${AREA.bottom + 15}" text-anchor="middle">${figure(x, '', TICK_DIGITS)}</text>`,
  );
  const rows = ticksOf(ys, 6).map(
    (y) => markup`<path class="grid" d="M${AREA.left} ${up(y)}H${AREA.right}"/>
      <text x="${AREA.left - 6}" y="${up(y) + 4}" text-anchor="end">${figure(y, '', TICK_DIGITS)}</text>`,
  );
  return markup`<figure><figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">${columns}${rows}
      <text x="${(AREA.left + AREA.right) / 2}" y="${HEIGHT - 6}" text-anchor="middle">${xLabel}</text>
      ${marks.map(([from, to]) => markup`<path class="mark" d="M${across(from)} 4H${across(to) + 1}"/>`)}
      ${curves.map((curve) => markup`<path class="${curve.style}" d="${path(curve)}"/>`)}
    </svg></figure>`;
}

function extentOf(values: readonly number[]): Extent {
  if (values.length === 0) return [0, 1];
  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const pad = Math.max(1, Math.abs(low) / 10);
  return high > low ? [low, high] : [low - pad, high + pad];
}

function widen([low, high]: Extent, factor: number): Extent {
  const pad = ((high - low) * (factor - 1)) / 2;
  return [low - pad, high + pad];
}

function scale([low, high]: Extent, from: number, to: number): (value: number) => number {
  return (value) => Math.round(10 * (from + ((value - low) / (high - low)) * (to - from))) / 10;
}
