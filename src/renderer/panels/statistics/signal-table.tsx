import { useState, type ReactElement } from 'react';
import type { Signal } from '../../../core/analysis/chart-layout.ts';
import type { ChannelStatistics } from '../../../protocol/data.ts';
import { rangesOf } from '../../charts/data.ts';
import { readout } from '../../charts/digits.ts';
import { useChannels, useRunVersion, useShownRuns } from '../../hooks/runs.ts';
import { useLoad } from '../../hooks/use-query.ts';
import { call, useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { labelOf, signalsOf, unitOf } from '../../model/chart-edits.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { Button, ErrorState, formatCount, formatValue, Loading } from '../../ui/index.ts';

export const REFRESH_MS = 400;

type OfRun = (ChannelStatistics | null)[];

/** Every charted signal in every shown run, over the selection or else over the whole of each. */
export function SignalTable(): ReactElement | null {
  const runs = useShownRuns();
  const channels = useChannels();
  const range = useSlice('view', (view) => view.selection);
  const along = useWorkbench(({ charts }) => charts.along);
  const signals = signalsOf(useWorkbench(({ charts }) => charts.visible));
  const keys = signals.map(({ key }) => key);
  const ids = runs.map(({ id }) => id);
  const [kept] = useState(() => new Map<string, OfRun>());
  // While one run grows, those that are overlaid on it are not read again.
  const load = async (): Promise<OfRun[]> => {
    const ranges = range ? await rangesOf({ runs, range, along }) : [];
    const read = async (runId: string, index: number): Promise<[string, OfRun]> => {
      const request = { runId, keys, ...ranges[index] };
      const question = JSON.stringify([request, workbench.session.headOf(runId)]);
      return [question, kept.get(question) ?? (await call('charts.statistics', request))];
    };
    const answers = await Promise.all(ids.map(read));
    kept.clear();
    for (const answer of answers) kept.set(...answer);
    return answers.map(([, figures]) => figures);
  };
  const version = useRunVersion(ids, along ? undefined : range?.to);
  const { data, error, retry } = useLoad([keys, range, along], load, {
    version,
    subject: ids.join(),
    intervalMs: REFRESH_MS,
  });
  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (!data) return <Loading />;

  const group = (signal: Signal): ReactElement | false => {
    const figures = data.map((ofRun) => ofRun.find((each) => each?.key === signal.key && each.samples > 0));
    const known = figures.filter((each) => !!each);
    const span = Math.max(...known.map(({ max }) => max)) - Math.min(...known.map(({ min }) => min));
    const isCount = channels.get(signal.key)?.aggregate === 'count';
    return (
      known.length > 0 && (
        <tbody key={signal.key} data-testid={`statistics ${signal.key}`}>
          <tr>
            <th scope="rowgroup" colSpan={6} title={signal.key}>
              {labelOf(signal)} <span className="muted">{unitOf(signal, channels)}</span>
            </th>
          </tr>
          {runs.map((run, index) => (
            <Figures key={run.id} run={run} figures={figures[index]} span={span} isCount={isCount} />
          ))}
        </tbody>
      )
    );
  };
  return signals.length === 0 ? null : (
    <table className="table signal-table" aria-label="Charted signals">
      <thead>
        <tr>
          <th>Run</th>
          {['min', 'max', 'mean', 'RMS', 'std dev'].map((header) => (
            <th key={header} className="numeric">
              {header}
            </th>
          ))}
        </tr>
      </thead>
      {signals.map(group)}
    </table>
  );
}

interface FiguresProps {
  run: ShownRun;
  figures: ChannelStatistics | null | undefined;
  /** Of the signal in all the runs. It decides the digits. */
  span: number;
  isCount: boolean;
}

function Figures({ run, figures, span, isCount }: FiguresProps): ReactElement {
  const cell = (value?: number, step?: number): ReactElement => (
    <td
      className="numeric"
      title={formatValue(value, '', 7) + (step === undefined ? '' : `, at step ${formatCount(step)}`)}
    >
      {step === undefined ? (
        readout(value, span, 3)
      ) : (
        <Button variant="link" onClick={() => workbench.view.openRun(run.id, step)}>
          {readout(value, span, 3)}
        </Button>
      )}
    </td>
  );
  return (
    <tr>
      <td style={{ color: run.color }} title={run.label}>
        #{run.number}
      </td>
      {cell(figures?.min, figures?.minStep)}
      {cell(figures?.max, figures?.maxStep)}
      {isCount && figures ? <td className="numeric">sum {formatCount(figures.sum)}</td> : cell(figures?.mean)}
      {cell(figures?.rms)}
      {cell(figures?.deviation)}
    </tr>
  );
}
