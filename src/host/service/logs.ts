/** The window's calls about logs. */
import { parse } from 'node:path';
import { MAX_DURATION_S } from '../../core/scenario/fields.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import type { Answer } from '../../protocol/logs.ts';
import type { Draft } from '../../protocol/session.ts';
import { draftOfText } from '../scenario/draft.ts';
import type { Feature, ServiceContext } from './feature.ts';
import { inspectLog } from '../logs/inspect.ts';
import { AmbiguousLog } from '../logs/log.ts';
import { readLogCadence, readLogCommands } from '../logs/scenario.ts';

/** Logs are read a piece at a time, with the event loop free between pieces, so they need no thread of their own. */
export function logFeature({ files }: ServiceContext): Feature {
  let reading = new AbortController();
  return {
    handlers: {
      'logs.inspect'({ file, options, timeoutMs }) {
        reading.abort();
        reading = new AbortController();
        return asking(inspectLog(files.toRead(file).path, options, { timeoutMs, signal: reading.signal }));
      },
      'logs.draft': ({ file, options }) => asking(draftOf(files.toRead(file).path, options)),
    },
    close: () => reading.abort(),
  };
}

async function asking<Result>(work: Promise<Result>): Promise<Answer<Result>> {
  try {
    return { result: await work };
  } catch (error) {
    if (error instanceof AmbiguousLog) return { question: error.question };
    throw error;
  }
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
