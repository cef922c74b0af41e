/** A comparison as one HTML file, with no script and nothing to fetch. */
import { writeFile } from 'node:fs/promises';
import { describeAlignment } from '../../../core/analysis/alignment.ts';
import { VERDICTS, type ChannelComparison, type CompareOptions, type Place } from '../../../core/analysis/compare.ts';
import type { Line } from '../../../core/analysis/difference.ts';
import { leadingChannel } from '../../../core/analysis/metrics.ts';
import { piecesOf, type Recording } from '../../../core/analysis/recording.ts';
import { signedFigure, type TextTable } from '../../../core/analysis/wording.ts';
import { whole } from '../../../core/numbers.ts';
import type { RunComparison, RunLabel } from '../../../protocol/compare.ts';
import { writeWhole } from '../../write-whole.ts';
import { furrowVersion } from '../../installation.ts';
import type { Store } from '../../store/store.ts';
import { markup, type Content, type Markup } from './markup.ts';
import { drawPlot, type Curve } from './report-plot.ts';
import { recordingOf, traceSaved } from './saved.ts';
import { changeTable, channelTable, metricTable, titleOf } from './tables.ts';

const PLOTTED_CHANNELS = 6;
const BUCKETS = 400;
const PATH_POINTS = 1000;

/** The window's, by a run's `colour`, on a light page and on a dark one. */
export const RUN_COLOURS = [
  ['#1667c7', '#62a8ff'],
  ['#c2570a', '#f59b4c'],
  ['#0b7f6a', '#43c9ac'],
  ['#a63aa8', '#dc8ae0'],
  ['#857000', '#d4c04e'],
  ['#c22f5c', '#ff83a6'],
  ['#5b50d6', '#a59dff'],
  ['#0a7a9c', '#55c6e8'],
];

const STYLE = markup`
  :root { color-scheme: light dark; --grid: light-dark(#e3e6ea, #2b3139); --muted: light-dark(#59636f, #9aa4b0);
    --good: light-dark(#17753c, #56c784); --bad: light-dark(#c22a2a, #ff7b72); }
  body { max-width: 1080px; margin: 32px auto; padding: 0 20px; font: 14px/1.5 system-ui, sans-serif;
    font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
  h2 { margin-top: 32px; padding-top: 16px; border-top: 1px solid var(--grid); }
  table { border-collapse: collapse; }
  th, td { padding: 3px 24px 3px 0; border-bottom: 1px solid var(--grid); text-align: left; }
  th, figcaption, .muted { color: var(--muted); font-weight: 500; }
  summary { margin-top: 20px; }
  .identical, .within { color: var(--good); }
  .outside, .incomparable { color: var(--bad); }
  .plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(400px, 1fr)); gap: 12px 24px; }
  figure { margin: 0; break-inside: avoid; }
  text { fill: var(--muted); font-size: 11px; }
  path { fill: none; stroke-width: 1.5; stroke-linejoin: round; }
  path.grid { stroke: var(--grid); stroke-width: 1; }
  path.baseline { stroke: var(--baseline); }
  path.run { stroke: var(--run); stroke-dasharray: 6 2; }
  path.band { fill: var(--good); opacity: 0.18; }
  path.mark { stroke: var(--bad); stroke-width: 4; }`;

export function writeReport(
  store: Store,
  comparisons: readonly RunComparison[],
  options: CompareOptions,
  path: string,
): Promise<void> {
  return writeWhole(path, (file) => writeFile(file, renderReport(store, comparisons, options)));
}

function renderReport(store: Store, comparisons: readonly RunComparison[], options: CompareOptions): string {
  const title = `Comparison with ${titleOf(comparisons[0].baseline)}`;
  const made = new Date().toISOString().slice(0, 16).replace('T', ' ');
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${STYLE}</style></head>
<body><h1>${title}</h1>
<p class="muted">Made by Furrow ${furrowVersion()} on <time>${made}</time> UTC.
Aligned by ${describeAlignment(options.alignment)}. Steps and times are the baseline's.</p>
${comparisons.map((comparison) => section(store, comparison, options))}
</body></html>
`.text;
}

function section(store: Store, comparison: RunComparison, options: CompareOptions): Markup {
  const { baseline, run, verdict, headline, anchor, channels } = comparison;
  const place = (label: string, at: Place | null): string[] =>
    at ? [`${label} at step ${whole(at.step)}, in ${at.channel}.`] : [];
  const facts = [
    ...place('First differs', comparison.firstDivergence),
    ...place('First outside tolerance', comparison.firstViolation),
    ...(anchor && options.alignment.by === 'event'
      ? [`The anchor's offset is ${signedFigure(anchor.offsetS, 's')}.`]
      : []),
    ...comparison.notes,
  ];
  const differing = channels.filter((channel) => channel.verdict !== 'identical' && !channel.missingFrom);
  const keys = new Set([
    leadingChannel(comparison),
    comparison.firstDivergence?.channel,
    ...differing.map(({ key }) => key),
  ]);
  const plotted = [...keys].flatMap((key) => channels.find((channel) => channel.key === key) ?? []);
  const key = (style: string, label: string): Markup =>
    markup`<svg width="28" height="8"><path class="${style}" d="M0 4h28"/></svg> ${label} `;
  return markup`<section style="--baseline: ${colourOf(baseline)}; --run: ${colourOf(run)}">
<h2>${titleOf(run)}: <span class="${verdict}">${VERDICTS[verdict]}</span></h2>
<p><strong>${headline}</strong></p><ul>${facts.map((fact) => markup`<li>${fact}</li>`)}</ul>
${table('Changed inputs', changeTable(comparison))}${table('Metrics', metricTable(comparison))}
<h3>Plots</h3><p class="muted">${key('baseline', titleOf(baseline))} ${key('run', titleOf(run))}
<br>A shaded band is the tolerance, and a bar along the top marks where it is broken.</p>
<div class="plots">${plotted.slice(0, PLOTTED_CHANNELS).map((channel) => channelPlots(store, comparison, channel, options))}
${pathPlot([baseline, run].map(({ id }) => recordingOf(store.run(id))))}</div>
<details><summary>All ${channels.length} channels</summary>${table('Channels', channelTable(channels))}</details></section>`;
}

function colourOf({ colour }: RunLabel): string {
  return `light-dark(${RUN_COLOURS[colour].join(', ')})`;
}

function table(heading: string, [header, ...rows]: TextTable): Content {
  if (rows.length === 0) return '';
  return markup`<h3>${heading}</h3><table><tr>${header.map((cell) => markup`<th>${cell}</th>`)}</tr>
${rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`)}</table>`;
}

function channelPlots(
  store: Store,
  comparison: RunComparison,
  { key, unit }: ChannelComparison,
  options: CompareOptions,
): Content {
  const { baseline, run, anchor } = comparison;
  const pair = { baselineId: baseline.id, runId: run.id, options };
  const trace = traceSaved(store, { ...pair, channel: key, from: 0, to: Infinity, buckets: BUCKETS });
  if (!trace || !anchor) return '';
  const seconds = (step: number): number => (step - anchor.baselineStep) / baseline.stepHz;
  const curve = (style: Curve['style'], { steps, values }: Line): Curve => ({
    style,
    x: steps.map(seconds),
    y: values,
    stairs: trace.discrete,
  });
  const { steps, low, high } = trace.band;
  const band = curve('band', { steps: [...steps, ...steps.toReversed()], values: [...high, ...low.toReversed()] });
  const title = unit ? `${key} (${unit})` : key;
  const xLabel = options.alignment.by === 'event' ? 'Time from the anchor (s)' : 'Time (s)';
  return [
    drawPlot({ title, xLabel, curves: [curve('baseline', trace.baseline), curve('run', trace.run)] }),
    drawPlot({
      title: `${title}, the run less the baseline`,
      xLabel,
      curves: [band, curve('run', trace.difference)],
      marks: trace.violations.map(({ first, last }) => [seconds(first), seconds(last)]),
    }),
  ];
}

function pathPlot(recordings: readonly Recording[]): Content {
  const curves = recordings.map((recording, index): Curve => {
    const last = recording.summary.steps;
    const stride = Math.ceil((last + 1) / PATH_POINTS);
    const [x, y] = ['vehicle.xM', 'vehicle.yM'].map((key) =>
      [...piecesOf({ first: 0, last })].flatMap((piece) => {
        const values = recording.read(key, piece.first, piece.last);
        return [...values.filter((value, row) => (last - piece.first - row) % stride === 0 && Number.isFinite(value))];
      }),
    );
    return { style: index === 0 ? 'baseline' : 'run', x: x.slice(0, y.length), y };
  });
  return drawPlot({ title: 'Paths from above, north (m)', xLabel: 'East (m)', curves, equalScales: true });
}
