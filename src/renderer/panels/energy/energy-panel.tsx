import { Fuel } from 'lucide-react';
import { useMemo, type CSSProperties, type ReactElement } from 'react';
import { useCursor, useRunVersion, useShownRuns, useStepHz } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { stepIn } from '../../model/shown-runs.ts';
import { EmptyState, ErrorState, formatTime, formatValue, Loading } from '../../ui/index.ts';
import { NotInLog } from '../../widgets/run-gate.tsx';
import { loadEntry, type Entry } from './entries.ts';
import { FuelRow } from './fuel-row.tsx';
import { GroupTable } from './group-table.tsx';
import { AMENDED, formatEnergy, GROUPS, LINE_KEYS, RESIDUAL } from './ledger.ts';
import './energy.css';

/** Where the fuel went, over the selected range or else up to the cursor. */
export function EnergyPanel(): ReactElement {
  const [shown, cursor, stepHz] = [useShownRuns(), useCursor(), useStepHz()];
  const runs = useMemo(() => shown.filter(({ id }) => !workbench.library.run(id)?.summary.source), [shown]);
  const selection = useSlice('view', (view) => view.selection);
  const wanted = selection ?? { from: 0, to: cursor };
  // A run that ended sooner would seem to have used less, so all are cut to what each of them covers.
  const commonEnd = useWorkbench(({ session }) =>
    Math.min(wanted.to, ...runs.map((run) => Math.floor((session.headOf(run.id) * stepHz) / run.stepHz))),
  );
  const [from, to] = [Math.min(wanted.from, commonEnd), commonEnd];
  const load = (): Promise<Entry[]> =>
    Promise.all(runs.map((run) => loadEntry(run, stepIn(run, from, stepHz), stepIn(run, to, stepHz))));
  const version = useRunVersion(
    runs.map(({ id }) => id),
    to,
  );
  const { data: entries, error, retry } = useLoad([runs, from, to], load, { version, intervalMs: 60 });

  if (runs.length === 0 && shown.length > 0) return <NotInLog what="where the fuel went" />;
  if (runs.length === 0) {
    return (
      <EmptyState icon={Fuel} title="No run to account for">
        Run a scenario, or choose a saved run, to see where its fuel went.
      </EmptyState>
    );
  }
  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (!entries?.length) return <Loading />;

  const largestJ = Math.max(1, ...entries.flatMap(({ account }) => LINE_KEYS.map((key) => Math.abs(account[key]))));
  const [{ account }] = entries;
  return (
    <div
      className="pane energy scroll"
      tabIndex={0}
      role="region"
      aria-label="Energy ledger"
      style={{ '--runs': entries.length } as CSSProperties}
    >
      <div className="energy-fuel">
        {entries.map((entry) => (
          <FuelRow key={entry.run.id} {...entry} />
        ))}
      </div>
      <div className="energy-groups">
        {GROUPS.map((group) => (
          <GroupTable key={group.title} group={group} entries={entries} largestJ={largestJ} />
        ))}
      </div>
      <p className="muted">
        {selection ? 'The selection' : 'Up to the cursor'}, {formatTime(from, stepHz)} to {formatTime(to, stepHz)}
        {to < wanted.to && runs.length > 1 && ', where the shortest run ends'}. Shares are of the fuel. Unaccounted for:{' '}
        {formatValue(account[RESIDUAL], 'J', 2)}.
        {Math.abs(account[AMENDED]) > 0 && ` Changing the vehicle added ${formatEnergy(account[AMENDED])}.`}
      </p>
    </div>
  );
}
