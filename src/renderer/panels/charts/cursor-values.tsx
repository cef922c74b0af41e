import { createContext, type ReactElement, type ReactNode } from 'react';
import { stepsAt, type Scope } from '../../charts/data.ts';
import { useCursor, useRunVersion } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call, useSlice } from '../../hooks/workbench.ts';
import { isReplayed } from './use-chart-data.ts';

/** Raw values by key, for each run in turn. */
type Values = readonly Partial<Record<string, number>>[];

/** Only the numbers read this, so a step redraws nothing else. `second` is null while there is no second cursor. */
export const CursorValues = createContext<{ cursor: Values; second: Values | null }>({ cursor: [], second: null });

interface ProviderProps extends Omit<Scope, 'range'> {
  keys: readonly string[];
  children: ReactNode;
}

export function CursorValuesProvider({ children, ...source }: ProviderProps): ReactElement {
  const secondStep = useSlice('charts', (charts) => charts.second);
  const cursor = useValuesAt(source, useCursor());
  const second = useValuesAt(source, secondStep);
  return <CursorValues value={{ cursor, second: secondStep === null ? null : second }}>{children}</CursorValues>;
}

type Source = Omit<ProviderProps, 'children'>;

/** Replayed values come apart, since they are slower. */
function useValuesAt(source: Source, step: number | null): Values {
  const saved = useRead({ ...source, keys: source.keys.filter((key) => !isReplayed(key)) }, step);
  const replayed = useRead({ ...source, keys: source.keys.filter(isReplayed) }, step);
  return source.runs.map((_, index) => ({ ...saved[index], ...replayed[index] }));
}

function useRead({ runs, along, keys }: Source, step: number | null): Values {
  const ids = runs.map(({ id }) => id);
  const version = useRunVersion(ids, along ? Infinity : (step ?? 0));
  const valuesAt = async (own: number | null, index: number): Promise<Values[number]> =>
    own === null ? {} : call('data.values', { runId: ids[index], step: own, keys: [...keys] });
  const load = async (): Promise<Values> => Promise.all((await stepsAt({ runs, along }, step!)).map(valuesAt));
  const question = step === null || keys.length === 0 ? null : [keys, step, along];
  return useLoad(question, load, { version, subject: ids.join() }).data ?? [];
}
