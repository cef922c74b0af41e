/** Each stream's rate and gaps, and what became of drive-by-wire. Only a piece of the log is held at a time. */
import { InputError } from '../../core/errors.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { didYouMean } from '../../core/suggest.ts';
import { DEFAULT_TIMEOUT_MS, type LogInspection, type StreamReport } from '../../protocol/logs.ts';
import type { Scan } from './log.ts';
import { readLog, type Reader } from './read.ts';
import { withSpool, type Spool } from './spool.ts';
import { StreamWatch } from './stream-watch.ts';

const MAX_DISENGAGEMENTS = 1000;

export interface InspectOptions extends Pick<Scan, 'onRead'> {
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

interface Watches extends Reader {
  readonly byName: ReadonlyMap<string, StreamWatch>;
}

export function inspectLog(path: string, options: LogOptions = {}, how: InspectOptions = {}): Promise<LogInspection> {
  return withSpool((spool) => inspect(path, options, how, spool));
}

async function inspect(
  path: string,
  options: LogOptions,
  { timeoutMs = DEFAULT_TIMEOUT_MS, signal, onRead }: InspectOptions,
  spool: Spool,
): Promise<LogInspection> {
  const pass = await readLog<Watches>(path, {
    options,
    signal,
    onRead,
    begin: (earlier) => watches(timeoutMs, spool, earlier?.reader),
  });
  const { reader, source, startNs, endNs, engagements, recorderStalls, warnings } = pass;
  if (startNs === Infinity) throw new InputError([...warnings, { file: path, message: 'The log has no messages.' }]);

  const chosen = [...reader.byName].filter(([name]) => name.includes(options.stream ?? ''));
  if (chosen.length === 0) {
    const message = `No stream's name contains "${options.stream}". ${didYouMean(options.stream ?? '', reader.byName.keys())}`;
    throw new InputError([{ file: path, message }]);
  }
  const streams = chosen.map(([, watch]) => watch.report(pass)).sort(byRoleThenName);
  if (source.format === 'csv' && streams.some(hasCoarseTimes)) {
    const message =
      'Most rows share their time with another. If a spreadsheet rounded the times, export them again with every digit.';
    warnings.push({ file: path, message });
  }
  const disengagements = engagements.disengagements(startNs).slice(0, MAX_DISENGAGEMENTS);
  return {
    ...source,
    durationS: (endNs - startNs) / 1e9,
    timeoutMs,
    streams,
    disengagements,
    recorderStalls,
    warnings,
  };
}

/** A stream that was far out of order, such as a sheet sorted by another column, is read again and sorted on disk. */
function watches(timeoutMs: number, spool: Spool, earlier?: Watches): Watches {
  const byName = new Map<string, StreamWatch>();
  return {
    byName,
    listen(stream) {
      const needsSorting = earlier?.byName.get(stream.name)?.counter.isDisordered();
      const watch = byName.get(stream.name) ?? new StreamWatch(stream, timeoutMs, needsSorting ? spool : undefined);
      byName.set(stream.name, watch);
      return (entry) => watch.add(entry);
    },
    needsAnother: () => [...byName.values()].some(({ counter }) => counter.isDisordered()),
  };
}

function hasCoarseTimes({ count, histogram, rateHz }: StreamReport): boolean {
  return count > 2 && histogram[0].count > 0.8 * (count - 1) && rateHz < 500;
}

function byRoleThenName(a: StreamReport, b: StreamReport): number {
  const order = ['command', 'request', 'other', 'report'];
  return order.indexOf(a.role) - order.indexOf(b.role) || a.name.localeCompare(b.name, 'en', { numeric: true });
}
