import { isDerivedKey } from '../../core/analysis/derived.ts';
import { inspectStep, valuesAt } from '../run/inspect.ts';
import { replayOf, type Replay } from '../run/replay.ts';
import { readSamples, readSeries } from '../run/samples.ts';
import { nextFrameBoundary, search } from '../run/search.ts';
import { isStateKey } from '../run/state-columns.ts';
import { rangeStatistics } from '../run/statistics.ts';
import { readTraffic } from '../run/traffic.ts';
import { verifyRun } from '../run/verify.ts';
import { bucketsOver } from '../store/extremes.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Feature, ServiceContext } from './feature.ts';

/** Reads saved runs for the panels. Long reads give way after each chunk, so saving and stepping go on meanwhile. */
export function dataFeature({ store }: ServiceContext): Feature {
  const closing = new AbortController();
  const replay = (runId: string): Replay => replayOf(store, runId);
  const run = (runId: string): SavedRun => replay(runId).run;

  async function values(runId: string, step: number, keys?: readonly string[]): Promise<Record<string, number>> {
    if (!keys) return valuesAt(run(runId), step);
    const columns = keys.some((key) => isStateKey(key) || isDerivedKey(key))
      ? await readSamples(replay(runId), { keys, from: step, to: step, stride: 1 })
      : run(runId).columns(keys, step, step);
    return Object.fromEntries(columns.flatMap((column, place) => (column?.length ? [[keys[place], column[0]]] : [])));
  }

  return {
    handlers: {
      'data.channels': ({ runId }) => run(runId).channels,
      'data.series': ({ runId, ...request }) => readSeries(replay(runId), request),
      'data.samples': ({ runId, ...request }) => readSamples(replay(runId), request),
      'data.values': ({ runId, step, keys }) => values(runId, step, keys),
      'data.statistics': ({ runId, keys, from, to }) => rangeStatistics(replay(runId), keys, from, to),
      'data.traffic': ({ runId, from, to, limit }) => readTraffic(replay(runId), from, to, limit),
      'data.events': ({ runId, ...query }) => {
        const { eventLog } = run(runId);
        return { events: eventLog.list(query), total: eventLog.count(query) };
      },
      'data.marks': ({ runId, buckets, ...filter }) => {
        const saved = run(runId);
        const { bucketSteps } = bucketsOver(filter.from, filter.to, buckets, saved.lastStep());
        return saved.eventLog.marks(filter, bucketSteps);
      },
      'data.nextFrame': ({ runId, step, direction }) => nextFrameBoundary(run(runId), step, direction),
      'data.nextEvent': ({ runId, step, direction, kinds }) => run(runId).eventLog.next(step, direction, kinds),
      'data.search': ({ runId, conditions, step, direction }) => search(replay(runId), conditions, step, direction),
      'data.inspect': ({ runId, step }) => inspectStep(replay(runId), step),
      'data.verify': ({ runId }) => verifyRun(run(runId), { signal: closing.signal }),
    },
    close: () => closing.abort(),
  };
}
