import { FileDown, Map as MapIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Alignment } from '../../../core/analysis/alignment.ts';
import { EVENT_KINDS, type EventKind } from '../../../core/kernel/events.ts';
import type { ParametersOf } from '../../../protocol/api.ts';
import { useShownRuns } from '../../hooks/runs.ts';
import { call, useSlice, workbench } from '../../hooks/workbench.ts';
import { attempt, Button, Checkbox, Input, Select } from '../../ui/index.ts';

const ALIGNMENTS = [
  { value: 'step', label: 'Step' },
  { value: 'time', label: 'Time' },
  ...Object.entries(EVENT_KINDS).map(([value, label]) => ({ value, label })),
];

export function RunsToolbar({ request }: { request: ParametersOf<'compare.runs'> }): ReactElement {
  const shown = useShownRuns();
  const { alignment, overlapOnly } = useSlice('compare');
  const alignBy = (choice: string): void => {
    const chosen: Alignment =
      choice === 'step' || choice === 'time'
        ? { by: choice }
        : { by: 'event', event: choice as EventKind, occurrence: 1 };
    workbench.compare.choose({ alignment: chosen });
  };
  const saveReport = (): Promise<void> =>
    workbench.saveWith('html', 'comparison.html', ({ token }) => call('compare.report', { ...request, file: token }));
  return (
    <div className="toolbar compare-toolbar">
      <span className="muted">Baseline</span>
      <Select
        label="Baseline"
        width={170}
        value={request.baselineId}
        options={shown.map(({ id, label }) => ({ value: id, label }))}
        onChange={(baselineId) => workbench.compare.choose({ baselineId })}
      />
      <span className="muted">Align by</span>
      <Select
        label="Align by"
        value={alignment.by === 'event' ? alignment.event : alignment.by}
        options={ALIGNMENTS}
        onChange={alignBy}
      />
      {alignment.by === 'event' && (
        <Input
          type="number"
          className="occurrence-input"
          aria-label="Which occurrence"
          title="Which occurrence"
          min={1}
          value={alignment.occurrence}
          onChange={(text) =>
            workbench.compare.choose({ alignment: { ...alignment, occurrence: Math.max(1, parseInt(text) || 1) } })
          }
        />
      )}
      <Checkbox checked={overlapOnly} onChange={(checked) => workbench.compare.choose({ overlapOnly: checked })}>
        Overlap only
      </Checkbox>
      <span className="grow" />
      <Button variant="quiet" icon={MapIcon} onClick={() => workbench.layout.showPanel('map')}>
        Paths
      </Button>
      <Button variant="quiet" icon={FileDown} onClick={() => void attempt(saveReport)}>
        Report…
      </Button>
    </div>
  );
}
