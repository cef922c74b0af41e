import type { ReactElement } from 'react';
import { useChannels } from '../../hooks/runs.ts';
import type { Entry } from './entries.ts';
import { formatEnergy, formatShare, totalOf, type Account, type Group } from './ledger.ts';

interface GroupTableProps {
  group: Group;
  entries: readonly Entry[];
  /** The length of a full bar. */
  largestJ: number;
}

/** One group's lines, with a bar and a column of figures for each run. */
export function GroupTable({ group, entries, largestJ }: GroupTableProps): ReactElement {
  const channels = useChannels();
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
        {!alone && (
          <tr className="energy-runs">
            <td colSpan={2} />
            {entries.map(({ run }) => (
              <th key={run.id} scope="col" title={run.label} style={{ color: run.color }}>
                {run.label.slice(run.label.lastIndexOf('#'))}
              </th>
            ))}
          </tr>
        )}
        <tr>
          <th scope="row" colSpan={2}>
            <span className="energy-dot" style={{ background: group.color }} />
            {group.title}
          </th>
          {figures((account) => totalOf(group, account))}
        </tr>
      </thead>
      <tbody>
        {Object.entries(group.lines).map(([key, label]) => (
          <tr key={key}>
            <th scope="row" title={channels.get(key)?.meaning}>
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
