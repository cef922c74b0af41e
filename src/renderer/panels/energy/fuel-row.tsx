import type { ReactElement } from 'react';
import { useChannels } from '../../hooks/runs.ts';
import { formatValue, Swatch } from '../../ui/index.ts';
import type { Entry } from './entries.ts';
import { DISTANCE, ENGINE, formatEnergy, formatShare, FUEL, GROUND, GROUPS, totalOf } from './ledger.ts';

const PETROL_J_PER_ML = 32_000;
/** A rate per metre means nothing over less than this. */
const MIN_DISTANCE_M = 0.5;
/** Stored energy that was given up lengthens the bar. Beyond this share of the fuel, the row says so. */
const TELLING_SHARE = 0.01;

/** One run's fuel as a bar, cut into the engine's heat and the groups. */
export function FuelRow({ run, account }: Entry): ReactElement {
  const channels = useChannels();
  const parts = [
    { title: 'Engine heat', color: 'var(--border)', joules: account[ENGINE] },
    ...GROUPS.map((group) => ({ ...group, joules: totalOf(group, account) })),
  ];
  const [engine] = parts;
  const releasedJ = -parts.reduce((sum, { joules }) => sum + Math.min(joules, 0), 0);
  const drawsOnStore = releasedJ > TELLING_SHARE * account[FUEL];
  return (
    <>
      <span className="row">
        <Swatch color={run.color} dash={run.dash} />
        <span className="truncate">{run.label}</span>
      </span>
      <span>
        <strong>{formatEnergy(account[FUEL])}</strong> of fuel{' '}
        <span className="muted">({formatValue(account[FUEL] / PETROL_J_PER_ML, 'mL', 3)})</span>
        {drawsOnStore && ` + ${formatEnergy(releasedJ)} stored`}
      </span>
      <span className="energy-split">
        {parts.map(({ title, color, joules }) => (
          <span
            key={title}
            className="truncate"
            title={`${title}: ${formatEnergy(joules)}`}
            style={{ flexGrow: Math.max(joules, 0), background: color }}
          >
            {title === engine.title && `${title} ${drawsOnStore ? formatEnergy(joules) : formatShare(joules, account)}`}
          </span>
        ))}
      </span>
      <span className="muted" title={channels.get(GROUND)?.meaning}>
        Ground {account[DISTANCE] < MIN_DISTANCE_M ? '–' : `${formatEnergy(account[GROUND] / account[DISTANCE])}/m`}
      </span>
    </>
  );
}
