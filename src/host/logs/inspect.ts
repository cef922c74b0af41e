/** Each stream's rate and gaps. No message is decoded, and only a piece of the log is held at a time. */
import { InputError, type Problem } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { didYouMean } from '../../core/suggest.ts';
import { DEFAULT_TIMEOUT_MS, type LogInspection, type StreamReport } from '../../protocol/logs.ts';
import { isStreamed } from '../ros/commands.ts';
import { GapCounter, SORT_WINDOW } from './gaps.ts';
import { commandOf, type LogStream } from './log.ts';
import { scanLog } from './scan.ts';

export interface InspectOptions {
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

interface Pass extends Pick<LogInspection, 'format' | 'files' | 'warnings'> {
  readonly counters: Map<string, { stream: LogStream; counter: GapCounter }>;
}

export async function inspectLog(
  path: string,
  options: LogOptions = {},
  { timeoutMs = DEFAULT_TIMEOUT_MS, signal }: InspectOptions = {},
): Promise<LogInspection> {
  const count = async (windowOf: (name: string) => number): Promise<Pass> => {
    const warnings: Problem[] = [];
    const counters: Pass['counters'] = new Map();
    let originNs: bigint | undefined;
    const found = await scanLog(path, {
      options,
      warn: (problem) => warnings.push(problem),
      listen(stream) {
        const counter = counters.get(stream.name)?.counter ?? new GapCounter(timeoutMs, windowOf(stream.name));
        counters.set(stream.name, { stream, counter });
        return (timeNs) => {
          signal?.throwIfAborted();
          counter.add(Number(timeNs - (originNs ??= timeNs)));
        };
      },
    });
    for (const { counter } of counters.values()) counter.firstNs();
    return { ...found, warnings, counters };
  };

  const first = await count(() => SORT_WINDOW);
  const isDisordered = (name: string): boolean => first.counters.get(name)?.counter.disordered ?? false;
  // Only a stream that is far out of order, such as a sheet sorted by another column, is held whole.
  const { counters, ...found } = [...first.counters.keys()].some(isDisordered)
    ? await count((name) => (isDisordered(name) ? Infinity : SORT_WINDOW))
    : first;

  const startNs = [...counters.values()].reduce((least, { counter }) => Math.min(least, counter.firstNs()), Infinity);
  if (startNs === Infinity)
    throw new InputError([...found.warnings, { file: path, message: 'The log has no messages.' }]);
  const all = [...counters.values()].map(({ stream, counter }) => report(stream, counter, startNs));
  const streams = all.filter(({ name }) => name.includes(options.stream ?? ''));
  if (streams.length === 0) {
    const message = `No stream's name contains "${options.stream}". ${didYouMean(options.stream ?? '', counters.keys())}`;
    throw new InputError([{ file: path, message }]);
  }
  const durationS = all.reduce((most, { lastS }) => Math.max(most, lastS), 0);
  const warnings = [...found.warnings];
  if (found.format === 'csv' && streams.some(hasCoarseTimes)) {
    const message =
      'Most rows share their time with another. If a spreadsheet rounded the times, export them again with every digit.';
    warnings.push({ file: path, message });
  }
  return { ...found, durationS, timeoutMs, streams: streams.sort(byRoleThenName), warnings };
}

function report(stream: LogStream, counter: GapCounter, startNs: number): StreamReport {
  const kind = commandOf(stream)?.kind;
  const figures = counter.figures(startNs);
  if (kind === undefined || isStreamed(kind)) return { ...stream, role: kind ? 'command' : 'other', ...figures };
  return { ...stream, role: 'request', ...figures, timeoutCount: 0, timeouts: [], marginalCount: 0 };
}

function hasCoarseTimes({ count, histogram, rateHz }: StreamReport): boolean {
  return count > 2 && histogram[0].count > 0.8 * (count - 1) && rateHz < 500;
}

function byRoleThenName(a: StreamReport, b: StreamReport): number {
  const order = ['command', 'request', 'other'];
  return order.indexOf(a.role) - order.indexOf(b.role) || a.name.localeCompare(b.name, 'en', { numeric: true });
}
