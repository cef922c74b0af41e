import { Fuel } from 'lucide-react';
import type { CSSProperties, ReactElement } from 'react';
import { VEHICLE_CHANNELS } from '../../core/vehicle/channels.ts';
import { call } from '../service/call.ts';
import { useLoad } from '../service/use-query.ts';
import { headOf } from '../state/runs.ts';
import { stepIn, useShownRuns, type ShownRun } from '../state/shown-runs.ts';
import { useCursor, useRunVersion, useStepHz, useView } from '../state/view.ts';
import { EmptyState, ErrorState, formatTime, formatValue, Loading, Swatch } from '../ui/index.ts';
import { ACCOUNT_KEYS, AMENDED, DISTANCE, ENGINE, formatEnergy, formatShare, FUEL, GROUND, GROUPS } from './ledger.ts';
import { LINE_KEYS, RESIDUAL, totalOf, type Account, type Group } from './ledger.ts';
import './energy.css';

interface Entry {
  readonly run: ShownRun;
  readonly account: Account;
}

const PETROL_J_PER_ML = 32_000;
/** A rate per metre means nothing over less than this. */
const MIN_DISTANCE_M = 0.5;
const MEANINGS = new Map(VEHICLE_CHANNELS.map(({ key, meaning }) => [key, meaning]));

async function loadEntry(run: ShownRun, steps: readonly number[]): Promise<Entry> {
  const [before, after] = await Promise.all(
    steps.map((step) =>
      call('data.values', { runId: run.id, step: Math.min(step, headOf(run.id)), keys: ACCOUNT_KEYS }),
    ),
  );
  return { run, account: Object.fromEntries(ACCOUNT_KEYS.map((key) => [key, after[key] - before[key]])) };
}

/** Where the fuel went, over the selected range or else up to the cursor. */
export function EnergyPanel(): ReactElement {
  const [runs, cursor, stepHz] = [useShownRuns(), useCursor(), useStepHz()];
  const selection = useView((view) => view.selection);
  const { from, to } = selection ?? { from: 0, to: cursor };
  const load = (): Promise<Entry[]> =>
    Promise.all(runs.map((run) => loadEntry(run, [stepIn(run, from, stepHz), stepIn(run, to, stepHz)])));
  const version = useRunVersion(
    runs.map(({ id }) => id),
    to,
  );
  const { data: entries, error, retry } = useLoad([runs, from, to], load, { version, intervalMs: 60 });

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
        {selection ? 'The selection' : 'Up to the cursor'}, {formatTime(from, stepHz)} to {formatTime(to, stepHz)}.
        Shares are of the fuel. Unaccounted for: {formatValue(account[RESIDUAL], 'J', 2)}.
        {account[AMENDED] !== 0 && ` Changing the vehicle added ${formatEnergy(account[AMENDED])}.`}
      </p>
    </div>
  );
}

/** One run's fuel as a bar, cut into the engine's heat and the groups. */
function FuelRow({ run, account }: Entry): ReactElement {
  const parts = [
    { title: 'Engine heat', color: 'var(--border)', joules: account[ENGINE] },
    ...GROUPS.map((group) => ({ ...group, joules: totalOf(group, account) })),
  ];
  const [engine] = parts;
  return (
    <>
      <span className="row">
        <Swatch color={run.color} dash={run.dash} />
        <span className="truncate">{run.label}</span>
      </span>
      <span>
        <strong>{formatEnergy(account[FUEL])}</strong> of fuel{' '}
        <span className="muted">({formatValue(account[FUEL] / PETROL_J_PER_ML, 'mL', 3)})</span>
      </span>
      <span className="energy-split">
        {parts.map(({ title, color, joules }) => (
          <span
            key={title}
            className="truncate"
            title={`${title}: ${formatEnergy(joules)}`}
            style={{ flexGrow: Math.max(joules, 0), background: color }}
          >
            {title === engine.title && `${title} ${formatShare(joules, account)}`}
          </span>
        ))}
      </span>
      <span className="muted" title={MEANINGS.get(GROUND)}>
        Ground {account[DISTANCE] < MIN_DISTANCE_M ? '–' : `${formatEnergy(account[GROUND] / account[DISTANCE])}/m`}
      </span>
    </>
  );
}

function GroupTable({
  group,
  entries,
  largestJ,
}: {
  group: Group;
  entries: readonly Entry[];
  largestJ: number;
}): ReactElement {
  const alone = entries.length === 1;
  const figures = (joulesOf: (account: Account) => number): ReactElement[] =>
    entries.map(({ run, account }) => (
      <td key={run.id} title={run.label} style={{ color: alone ? undefined : run.color }}>
        {formatEnergy(joulesOf(account))}
        {alone && <span className="energy-share muted">{formatShare(joulesOf(account), account)}</span>}
      </td>
    ));
  return (
    <table aria-label={group.title}>
      <thead>
        <tr>
          <th colSpan={2}>
            <span className="energy-dot" style={{ background: group.color }} />
            {group.title}
          </th>
          {figures((account) => totalOf(group, account))}
        </tr>
      </thead>
      <tbody>
        {Object.entries(group.lines).map(([key, label]) => (
          <tr key={key}>
            <th scope="row" title={MEANINGS.get(key)}>
              {label}
            </th>
            <td className="energy-bars" aria-hidden>
              {entries.map(({ run, account }) => (
                <span
                  key={run.id}
                  data-released={account[key] < 0}
                  style={{
                    width: `${(100 * Math.abs(account[key])) / largestJ}%`,
                    color: alone ? group.color : run.color,
                  }}
                />
              ))}
            </td>
            {figures((account) => account[key])}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
