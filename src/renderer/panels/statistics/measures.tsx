import type { ReactElement } from 'react';
import { leastOf, metricsOf, ROUGH, valueOf, whyUnmeasured, worstStepOf } from '../../../core/measure/figures.ts';
import { describeBounds, verdictOf } from '../../../core/measure/verdict.ts';
import { figure } from '../../../core/numbers.ts';
import { OWN, type Metric } from '../../../core/scenario/figures.ts';
import { useRun } from '../../hooks/runs.ts';
import { workbench } from '../../hooks/workbench.ts';
import { Table, type Column } from '../../ui/index.ts';

/** A run's own measures, its stop and whatever it bounds. A row goes to its worst step. */
export function Measures({ runId }: { runId: string }): ReactElement | undefined {
  const summary = useRun(runId)?.summary;
  if (!summary) return undefined;
  const { passed, checks } = verdictOf(summary);
  const checkOf = new Map(checks.map((check) => [check.key, check]));
  const rows = metricsOf([summary]).filter(
    ({ key }) => key.startsWith(OWN) || checkOf.has(key) || (key === 'stop.distanceM' && summary.stop),
  );
  if (rows.length === 0) return undefined;

  const value = ({ key, unit }: Metric): ReactElement => {
    const text = figure(checkOf.get(key)?.value ?? valueOf(summary, key), unit);
    const isRough = leastOf(summary, key) !== undefined;
    return <span title={isRough ? ROUGH : whyUnmeasured(summary, key)}>{isRough ? `≈ ${text}` : text}</span>;
  };
  const bound = ({ key }: Metric): ReactElement | undefined => {
    const check = checkOf.get(key);
    const failed = passed !== null && !check?.passed;
    return (
      check && <span className={failed ? 'danger' : 'muted'}>{`${failed ? '✕ ' : ''}${describeBounds(check)}`}</span>
    );
  };
  const columns: Column<Metric>[] = [
    { header: 'Measure', cell: ({ key, label }) => <span title={key}>{label}</span> },
    { header: 'Value', numeric: true, cell: value },
    { header: 'Expected', numeric: true, cell: bound },
  ];
  const open = ({ key, lowIsBad }: Metric): void =>
    workbench.view.jumpTo(checkOf.get(key)?.step ?? worstStepOf(summary, key, lowIsBad ? 'low' : 'high'));
  return <Table label="Measures" columns={columns} rows={rows} rowKey={({ key }) => key} onOpen={open} />;
}
