/** The window's calls about logs. */
import { parse } from 'node:path';
import { MAX_DURATION_S } from '../../core/scenario/fields.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import type { Draft } from '../../protocol/session.ts';
import type { Progress } from '../run/progress.ts';
import { draftOfText } from '../scenario/draft.ts';
import { Background } from './background.ts';
import type { Feature, ServiceContext } from './feature.ts';
import { inspectLog } from '../logs/inspect.ts';
import { asking } from '../logs/log.ts';
import { readLogCadence, readLogCommands } from '../logs/scenario.ts';

/** An inspection reads a piece at a time, with the event loop free between pieces. An import needs a thread. */
export function logFeature(context: ServiceContext): Feature {
  const { files } = context;
  const background = new Background(context);
  let reading = new AbortController();
  const takeTurn = (): Required<Progress> => {
    reading.abort();
    const { signal } = (reading = new AbortController());
    let told = NaN;
    const onProgress = (done: number, total: number): void => {
      const percent = Math.floor((100 * done) / total);
      if (percent !== told && !signal.aborted) context.notify('log-percent', (told = percent));
    };
    return { signal, onProgress };
  };
  return {
    handlers: {
      'logs.inspect'({ file, options, timeoutMs }) {
        const { signal, onProgress } = takeTurn();
        const onRead = (share: number): void => onProgress(share, 1);
        return asking(inspectLog(files.toRead(file).path, options, { timeoutMs, signal, onRead }));
      },
      'logs.import': ({ file, ...request }) =>
        background.job('importAgain', { ...request, path: files.toRead(file).path }, takeTurn()),
      'logs.cancel': () => reading.abort(),
      'logs.replay': ({ vehicleFile, ...request }) =>
        background.job('beginReplay', {
          ...request,
          vehiclePath: vehicleFile === null ? undefined : files.toRead(vehicleFile).path,
        }),
      'logs.draft': ({ file, options }) => asking(draftOf(files.toRead(file).path, options)),
    },
    close: () => (reading.abort(), background.close()),
  };
}

/** Reads the log once, so that whatever it leaves open is asked now and not when the scenario runs. */
async function draftOf(file: string, log: LogOptions): Promise<Draft> {
  const { name } = parse(file);
  const source = { file, ...(Object.keys(log).length > 0 && { log }) };
  let scenario: object;
  if (log.stream === undefined) {
    await readLogCommands(file, log);
    scenario = { name, controller: { kind: 'log', ...source } };
  } else {
    const { timesS } = await readLogCadence(file, log);
    const durationS = Math.min(MAX_DURATION_S, Math.max(0.001, Math.floor(1000 * timesS[timesS.length - 1]) / 1000));
    scenario = {
      name: `Timing of ${log.stream}`.slice(0, 200),
      durationS,
      controller: { kind: 'cruise', speedMps: 3, ...source },
    };
  }
  return draftOfText(`${JSON.stringify(scenario, null, 2)}\n`);
}
