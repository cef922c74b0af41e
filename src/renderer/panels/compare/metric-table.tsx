import type { ReactElement } from 'react';
import type { MetricDelta } from '../../../core/analysis/metrics.ts';
import { headingOf } from '../../../core/scenario/figures.ts';
import { figure, settingText, signedFigure } from '../../../core/analysis/wording.ts';
import type { InputChange, RunComparison } from '../../../protocol/compare.ts';
import { formatCount, Table, type Column } from '../../ui/index.ts';

/** The Inputs tab has them all. */
const MAX_CHANGES_SHOWN = 8;

interface MetricTableProps {
  comparisons: readonly RunComparison[];
  focus: RunComparison;
}

/** The causes, then the effects. */
export function MetricTable({ comparisons, focus }: MetricTableProps): ReactElement {
  const deltaOf = ({ metrics }: RunComparison, key: string): MetricDelta | undefined =>
    metrics.find((metric) => metric.key === key);
  const rows = [...new Map(comparisons.flatMap(({ metrics }) => metrics.map((row) => [row.key, row]))).values()];
  // Several runs leave room only for their changes.
  const values: Column<MetricDelta>[] =
    comparisons.length > 1 ? [] : [{ header: `#${focus.run.number}`, numeric: true, cell: ({ run }) => figure(run) }];
  const columns: Column<MetricDelta>[] = [
    { header: 'Metric', cell: headingOf },
    { header: 'Baseline', numeric: true, cell: ({ baseline }) => figure(baseline) },
    ...values,
    ...comparisons.map((comparison) => ({
      header: `Δ #${comparison.run.number}`,
      numeric: true,
      // A comparison leaves out a metric that is zero or absent in both its runs, and so is its change.
      cell: ({ key, baseline }: MetricDelta) => (
        <Delta {...(deltaOf(comparison, key) ?? { baseline, run: baseline, delta: baseline })} />
      ),
    })),
  ];
  return (
    <div className="scroll selectable" role="group" aria-label="Causes and effects" tabIndex={0}>
      <Changes changes={focus.changes} />
      <Table label="Metrics" columns={columns} rows={rows} rowKey={({ key }) => key} />
    </div>
  );
}

/** A change too small to show in the values themselves is played down. */
function Delta({ baseline, run, delta }: Pick<MetricDelta, 'baseline' | 'run' | 'delta'>): ReactElement {
  const text = signedFigure(delta);
  return figure(baseline) === figure(run) ? <span className="muted">{text}</span> : <strong>{text}</strong>;
}

function Changes({ changes }: { changes: readonly InputChange[] }): ReactElement {
  if (changes.length === 0) return <p className="changes muted">The inputs are the same.</p>;
  return (
    <ul className="changes" aria-label="Changed inputs">
      {changes.slice(0, MAX_CHANGES_SHOWN).map(({ key, baseline, run, fromStep }) => (
        <li key={key}>
          <code>{key}</code> {settingText(baseline)} → <strong>{settingText(run)}</strong>
          {fromStep > 0 && <span className="muted"> from step {formatCount(fromStep)}</span>}
        </li>
      ))}
      {changes.length > MAX_CHANGES_SHOWN && (
        <li className="muted">and {changes.length - MAX_CHANGES_SHOWN} more under Inputs</li>
      )}
    </ul>
  );
}
