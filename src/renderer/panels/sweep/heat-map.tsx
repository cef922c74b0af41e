import { useState, type KeyboardEvent, type ReactElement } from 'react';
import type { Metric } from '../../../core/scenario/figures.ts';
import type { Axis } from '../../../core/analysis/sweep-plan.ts';
import { groupRows, plottedValue, type SweepRow } from '../../../core/analysis/sweep-table.ts';
import { figure, settingText } from '../../../core/analysis/wording.ts';

const MAX_CELLS = 2500;
/** The worst cell's share of colour. With more, the figure on it would be hard to read. */
const HOTTEST_PERCENT = 45;

const SPOILT_COLOR = 'color-mix(in srgb, var(--danger) 35%, var(--surface-sunken))';

type Place = readonly [column: number, row: number];
const MOVES: Partial<Record<string, Place>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface HeatMapProps {
  /** The key across and, if there is one, the key down. */
  axes: readonly Axis[];
  runs: readonly SweepRow[];
  how: 'mean' | 'worst';
  metric: Metric;
  onOpen: (row: SweepRow, metric: string) => void;
}

/** It is one stop for Tab. The arrows move among its cells, and Enter opens one. */
export function HeatMap({ axes, runs, how, metric, onOpen }: HeatMapProps): ReactElement {
  const [[focusColumn, focusRow], setFocus] = useState<Place>([0, 0]);
  const [across, down] = [axes[0].values, axes.at(1)?.values ?? [undefined]];
  if (across.length * down.length > MAX_CELLS) {
    return <p className="padded muted">There are too many values for a heat map. The table has them all.</p>;
  }
  const keys = axes.map(({ key }) => key);
  const groups = groupRows(runs, keys, how, metric.key);
  const byValues = new Map(groups.map((group) => [JSON.stringify([0, 1].map((i) => group.varied[keys[i]])), group]));
  const colorOf = heatScale(groups, metric);

  const cell = (column: number, row: number): ReactElement => {
    const values = [across[column], down[row]];
    const group = byValues.get(JSON.stringify(values));
    const value = group ? plottedValue(group, metric) : null;
    const place = keys.map((key, i) => `${key} ${settingText(values[i])}`).join(', ');
    const open = (): void => group && onOpen(group, metric.key);
    return (
      <td
        key={column}
        role="gridcell"
        tabIndex={column === focusColumn && row === focusRow ? 0 : -1}
        title={`${place}: ${figure(value, metric.unit)}${group?.problem ? `\nFailed: ${group.problem}` : ''}`}
        className={group?.failed ? 'failed' : undefined}
        style={{ background: group?.spoilt ? SPOILT_COLOR : colorOf(value) }}
        data-ink
        onFocus={() => setFocus([column, row])}
        onClick={open}
        onKeyDown={(event) => (event.key === 'Enter' ? open() : moveFocus(event, [column, row]))}
      >
        {group?.spoilt ? 'failed' : `${group?.failed ? '✕ ' : ''}${figure(value)}`}
      </td>
    );
  };
  return (
    <div className="scroll">
      <table className="heat-map numeric" role="grid" aria-label="Heat map">
        <thead>
          <tr>
            {axes.length > 1 && <td />}
            {across.map((value, column) => (
              <th key={column} scope="col">
                {settingText(value)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {down.map((value, row) => (
            <tr key={row}>
              {axes.length > 1 && <th scope="row">{settingText(value)}</th>}
              {across.map((_, column) => cell(column, row))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Plain for the best value among the groups, and strongest for the worst. */
function heatScale(groups: readonly SweepRow[], metric: Metric): (value: number | null) => string {
  const { lowIsBad } = metric;
  const values = groups.flatMap((group) => plottedValue(group, metric) ?? []);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => {
    const heat = value === null || high === low ? 0 : Math.abs(value - (lowIsBad ? high : low)) / (high - low);
    return `color-mix(in srgb, var(--series-1) ${Math.round(HOTTEST_PERCENT * heat)}%, var(--surface-sunken))`;
  };
}

function moveFocus(event: KeyboardEvent, [column, row]: Place): void {
  const move = MOVES[event.key];
  if (!move) return;
  event.preventDefault();
  const cells = event.currentTarget.closest('tbody')!.rows[row + move[1]]?.querySelectorAll('td');
  cells?.[column + move[0]]?.focus();
}
