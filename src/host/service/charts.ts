import { parseLayout } from '../../core/analysis/chart-layout.ts';
import { readAlong, readCurves, stepsAlong } from '../run/against.ts';
import { replayOf, type Replay } from '../run/replay.ts';
import { signalStatistics } from '../run/statistics.ts';
import { readLayoutFile } from '../scenario/layout-file.ts';
import type { Feature, ServiceContext } from './feature.ts';

export function chartFeature({ store, files }: ServiceContext): Feature {
  const replay = (runId: string): Replay => replayOf(store, runId);
  return {
    handlers: {
      'charts.along': ({ runIds, ...request }) => readAlong(runIds.map(replay), request),
      'charts.stepsAlong': ({ runIds, along, step }) => stepsAlong(runIds.map(replay), along, step),
      'charts.curves': ({ runId, ...request }) => readCurves(replay(runId), request),
      'charts.statistics': ({ runId, keys, from, to }) => signalStatistics(replay(runId), keys, from, to),
      'charts.layoutOf'({ runId }) {
        const { name, text } = replay(runId).run.charts();
        return text === undefined ? (name ?? null) : parseLayout(text, name);
      },
      'charts.readLayout': ({ file }) => readLayoutFile(files.toRead(file).path),
    },
  };
}
