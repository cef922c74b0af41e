import { InvalidArgumentError, Option, type Command } from 'commander';
import { TIME_UNITS, type LogOptions } from '../../core/scenario/outside.ts';
import { inspectLog } from '../../host/logs/inspect.ts';
import { DEFAULT_TIMEOUT_MS, timeoutMs, type LogInspection, type StreamReport } from '../../protocol/logs.ts';
import type { Cli } from '../cli.ts';
import { fixed, plural, table, whole, wrap } from '../format.ts';

/** The report goes into this many streams, and lists as many timeouts of each. The JSON has the others. */
const DETAILED = 8;
const BAR_WIDTH = 30;

interface Flags extends LogOptions {
  readonly timeoutMs: number;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<log>', 'an .mcap or .db3 file, a bag folder, or a CSV file')
    .option('--stream <name>', 'report only the streams whose names contain this')
    .option('--timeout-ms <ms>', 'the silence that counts as a timeout', parseTimeout, DEFAULT_TIMEOUT_MS)
    .option('--time-column <name>', "for CSV: the time column's name, or its number from 1")
    .addOption(new Option('--time-unit <unit>', "for CSV: the time column's unit").choices(TIME_UNITS))
    .addOption(new Option('--decimal <mark>', 'for CSV: the decimal mark').choices(['point', 'comma']))
    .addOption(new Option('--date-order <order>', 'for CSV: how to read 01/02/2026').choices(['dmy', 'mdy']))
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

function report({ format, files, durationS, timeoutMs, streams }: LogInspection): string {
  const timed = streams.filter(({ count, role }) => count > 1 && role !== 'request');
  const rows = streams.map(({ name, count, rateHz, maxGapMs, timeoutCount, role }) => [
    name,
    whole(count),
    ...(count > 1
      ? [`${fixed(rateHz, 1)} Hz`, `${fixed(maxGapMs, 2)} ms`, role === 'request' ? '' : whole(timeoutCount)]
      : []),
  ]);
  return [
    `${format.toUpperCase()}, ${plural(files.length, 'file')}, ${fixed(durationS, 2)} s. A timeout is a gap of ${timeoutMs} ms or more.`,
    table([['Stream', 'Messages', 'Rate', 'Longest gap', 'Timeouts'], ...rows], [1, 2, 3, 4]),
    ...timed.slice(0, DETAILED).map(detail),
    timed.length > DETAILED && `Add --stream NAME for the gaps of the other ${whole(timed.length - DETAILED)}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Bars are logarithmic, for the one long gap among thousands is the one that matters. */
function detail({ name, count, histogram, timeouts, timeoutCount, marginalCount }: StreamReport): string {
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
    marginalCount > 0 && `  ${plural(marginalCount, 'gap')} within one step of the timeout may trip it.`,
  ]
    .filter(Boolean)
    .join('\n');
}
