import type { ReactElement } from 'react';
import { figure } from '../../../core/analysis/wording.ts';
import type { RunComparison } from '../../../protocol/compare.ts';
import { useCursor } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call, workbench } from '../../hooks/workbench.ts';
import { Swatch } from '../../ui/index.ts';
import { styleOf, type Lineup } from './lineup.ts';
import { stepMapOf, type StepMap } from './step-map.ts';

interface CursorValuesProps {
  comparisons: readonly RunComparison[];
  lineup: Lineup;
  steps: StepMap;
  channel: string;
}

/** The plots' legend: each run's line, and its value at the cursor once aligned. */
export function CursorValues({ comparisons, lineup, steps, channel }: CursorValuesProps): ReactElement {
  const baselineStep = steps.toBaseline(useCursor());
  const runs = [comparisons[0].baseline, ...comparisons.filter(({ anchor }) => anchor).map(({ run }) => run)];
  const places = runs.map(({ id }) => ({ runId: id, step: stepMapOf(comparisons, id).toRun(baselineStep) }));
  const read = async ({ runId, step }: (typeof places)[number]): Promise<number | undefined> =>
    step < 0 || step > workbench.session.headOf(runId)
      ? undefined
      : (await call('data.values', { runId, step, keys: [channel] }))[channel];
  const subject = [channel, ...runs.map(({ id }) => id)].join();
  const { data: values } = useLoad(places, () => Promise.all(places.map(read)), { subject });
  return (
    <ul className="cursor-values" aria-label="Values at the cursor">
      {runs.map((run, index) => {
        const style = styleOf(lineup, run);
        return (
          <li key={run.id} className="row" title={style?.label}>
            {style && <Swatch {...style} />}
            <span className="muted">{`${index === 0 ? 'Baseline ' : ''}#${run.number}`}</span>
            <span className="numeric">{figure(values?.[index] ?? null)}</span>
          </li>
        );
      })}
    </ul>
  );
}
