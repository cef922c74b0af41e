import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { ParametersOf, ResultOf } from '../../protocol/api.ts';
import { latestOnly } from '../model/order.ts';
import { call, useSlice, type QueryName } from './workbench.ts';

export interface Query<Data> {
  /** The newest answer about the present subject. It stays while a newer one is on its way. */
  readonly data: Data | undefined;
  readonly error: Error | undefined;
  /** The answer to the present question has not come yet. */
  readonly loading: boolean;
  readonly retry: () => void;
}

interface QueryOptions {
  /** Asks again when this changes, as with `useRunVersion`. */
  readonly version?: number | string;
  /** The least time between two requests. */
  readonly intervalMs?: number;
  /** When this changes, earlier answers are dropped. In `useQuery` it defaults to the `runId` parameter. */
  readonly subject?: string;
}

interface Answer<Data> {
  readonly question: string;
  readonly subject: string;
  readonly data?: Data;
  readonly error?: Error;
}

/** The result of a call, asked again when the parameters change in value. Null parameters ask nothing. */
export function useQuery<Name extends QueryName>(
  name: Name,
  parameters: ParametersOf<Name> | null,
  options: QueryOptions = {},
): Query<ResultOf<Name>> {
  const subject = (parameters as { runId?: string } | null)?.runId;
  return useLoad(parameters && [name, parameters], () => call(name, parameters!), { subject, ...options });
}

/** As `useQuery`, for a `load` that makes several calls. `key` is compared as JSON, and null asks nothing. */
export function useLoad<Data>(
  key: unknown,
  load: () => Promise<Data>,
  { version, intervalMs, subject = '' }: QueryOptions = {},
): Query<Data> {
  const [answer, setAnswer] = useState<Answer<Data>>();
  const [attempts, setAttempts] = useState(0);
  const [enqueue] = useState(() => latestOnly(intervalMs));
  const epoch = useSlice('library', (library) => library.epoch);
  const question = key === null ? null : JSON.stringify([key, subject, version, epoch, attempts]);
  const wanted = useRef<string | null>(null);

  const ask = useEffectEvent((asked: string) =>
    enqueue(async () => {
      if (wanted.current !== asked) return;
      try {
        setAnswer({ question: asked, subject, data: await load() });
      } catch (error) {
        // A question that was withdrawn may well fail, as when its run was deleted.
        if (wanted.current === asked) setAnswer({ question: asked, subject, error: error as Error });
      }
    }),
  );
  useEffect(() => {
    wanted.current = question;
    if (question !== null) ask(question);
    return () => {
      wanted.current = null;
    };
  }, [question]);

  const current = question !== null && answer?.subject === subject ? answer : undefined;
  return {
    data: current?.data,
    error: current?.error,
    loading: question !== null && answer?.question !== question,
    retry: () => setAttempts(attempts + 1),
  };
}
