import { InvalidArgumentError, type Command } from 'commander';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { inspectLog } from '../../host/logs/inspect.ts';
import {
  canTimeOut,
  DEFAULT_TIMEOUT_MS,
  timeoutMs,
  type LogInspection,
  type StreamReport,
} from '../../protocol/logs.ts';
import { describeDisengagement, timeoutNotes } from '../../protocol/log-wording.ts';
import type { Cli } from '../cli.ts';
import { fixed, plural, table, whole, wrap } from '../format.ts';
import { withCsvOptions } from '../log-options.ts';

/** The report goes into this many streams, and lists as many timeouts of each. The JSON has the others. */
const DETAILED = 8;
const BAR_WIDTH = 30;

interface Flags extends LogOptions {
  readonly timeoutMs: number;
}

export function define(command: Command, cli: Cli): void {
  withCsvOptions(command)
    .argument('<log>', 'an .mcap or .db3 file, a bag folder, a CSV file, or a candump log')
    .option('--stream <name>', 'report only the streams whose names contain this')
    .option('--timeout-ms <ms>', 'the silence that counts as a timeout', parseTimeout, DEFAULT_TIMEOUT_MS)
    .action(async (path: string, { timeoutMs, ...options }: Flags) => {
      const inspection = await inspectLog(path, options, { timeoutMs });
      cli.warn(inspection.warnings);
      // The slices are there to be drawn, and would bury the figures.
      const streams = inspection.streams.map((stream) => ({ ...stream, worstGaps: undefined }));
      cli.print({ ...inspection, streams }, () => report(inspection));
    });
}

function parseTimeout(text: string): number {
  const parsed = timeoutMs.safeParse(Number(text));
  if (!parsed.success) throw new InvalidArgumentError('Give a number of milliseconds, 1 or more.');
  return parsed.data;
}

function report(inspection: LogInspection): string {
  const { format, files, durationS, timeoutMs, streams } = inspection;
  const timed = streams.filter((stream) => stream.timeoutCount > 0 || (stream.count > 1 && stream.role !== 'request'));
  // A report's gaps are given only when it is all that was asked for.
  const detailed = timed.filter(({ role }) => canTimeOut(role) || timed.every((other) => other.role === 'report'));
  const shown = detailed.toSorted((a, b) => Math.sign(b.timeoutCount) - Math.sign(a.timeoutCount)).slice(0, DETAILED);
  const rows = streams.map((stream) => [
    stream.name,
    whole(stream.count),
    ...(stream.count > 1 ? [`${fixed(stream.rateHz, 1)} Hz`, `${fixed(stream.maxGapMs, 2)} ms`] : ['', '']),
    canTimeOut(stream.role) && stream.count + stream.timeoutCount > 1 ? whole(stream.timeoutCount) : '',
  ]);
  return [
    `${format.toUpperCase()}, ${plural(files.length, 'file')}, ${fixed(durationS, 2)} s. A timeout is a gap of ${timeoutMs} ms or more. Reports and requests have none.`,
    disengagements(inspection),
    columns(inspection),
    table([['Stream', 'Messages', 'Rate', 'Longest gap', 'Timeouts'], ...rows], [1, 2, 3, 4]),
    ...shown.map(detail),
    timed.length > shown.length && `Add --stream NAME for the gaps of the other ${whole(timed.length - shown.length)}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function disengagements({ disengagements: all }: LogInspection): string {
  const lines = all.slice(0, DETAILED).map(describeDisengagement);
  return [
    ...lines,
    ...(all.length > DETAILED ? [`Add --json for the other ${whole(all.length - DETAILED)}.`] : []),
  ].join('\n');
}

function columns({ table: read }: LogInspection): string {
  if (!read) return '';
  const title = read.tool === null ? 'Columns' : `Columns, as from ${read.tool}`;
  return `${title}\n${table(read.columns.map(({ heading, use }) => [`  ${heading}`, use]))}`;
}

/** Bars are logarithmic, for the one long gap among thousands is the one that matters. */
function detail(stream: StreamReport): string {
  const { name, count, histogram, timeouts, timeoutCount } = stream;
  const bars = histogram.flatMap(({ fromMs, count: gaps }, bin) => {
    const range = bin + 1 < histogram.length ? `${fromMs} to ${histogram[bin + 1].fromMs} ms` : `${fromMs} ms or more`;
    return gaps === 0
      ? []
      : [[`  ${range}`, whole(gaps), '#'.repeat(Math.ceil((BAR_WIDTH * Math.log1p(gaps)) / Math.log(count)))]];
  });
  const places = timeouts.slice(0, DETAILED).map(({ atS, gapMs }) => `${fixed(atS, 3)} s (${fixed(gapMs, 0)} ms)`);
  if (timeoutCount > places.length) places.push(`and ${whole(timeoutCount - places.length)} more`);
  return [
    name,
    table(bars, [0, 1]),
    timeoutCount > 0 && wrap(`Would time out in the silence from ${places.join(', ')}.`, '  '),
    ...timeoutNotes(stream).map((note) => wrap(note, '  ')),
  ]
    .filter(Boolean)
    .join('\n');
}
