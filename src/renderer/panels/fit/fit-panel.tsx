import { Plus, SlidersHorizontal, X } from 'lucide-react';
import { useState, type ReactElement, type SyntheticEvent } from 'react';
import { PARAMETER_SETS } from '../../../core/analysis/fit/unknowns.ts';
import { PARAMETERS } from '../../../core/vehicle/parameters.ts';
import { useTask } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { Button, Checkbox, EmptyState, formatValue, Input, Picker, type Choice } from '../../ui/index.ts';
import { RunGate } from '../../widgets/run-gate.tsx';
import { TaskStatus } from '../../widgets/task-status.tsx';
import { ErrorTrend, FitResult } from './fit-result.tsx';
import './fit.css';

const SET_LABELS = { steering: 'Steering', speed: 'Speed' } as const;

export function FitPanel(): ReactElement {
  return (
    <RunGate promise="The vehicle's parameters can then be fitted to it.">
      {(runId) => <FitView runId={runId} />}
    </RunGate>
  );
}

function FitView({ runId }: { runId: string }): ReactElement {
  const result = useSlice('fit', (state) => state.result);
  const running = useTask('fit').progress !== null;
  return (
    <div className="pane">
      <FitForm runId={runId} running={running} />
      <TaskStatus task="fit" noun="steps at most" />
      {running ? (
        <ErrorTrend />
      ) : result?.runId === runId ? (
        <FitResult fit={result} />
      ) : (
        <EmptyState icon={SlidersHorizontal} title="Fit the vehicle to this run">
          Drop a log of your own Ranger on the window, choose parameters, and say what is known. About a third of the
          log is held out, to test the fit.
        </EmptyState>
      )}
    </div>
  );
}

function FitForm({ runId, running }: { runId: string; running: boolean }): ReactElement {
  const { keys, known } = useSlice('fit');
  const [picking, setPicking] = useState(false);
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    void workbench.fit.run(runId);
  };
  const choices = (): Choice[] =>
    PARAMETERS.filter(({ key, whole }) => !whole && !keys.includes(key)).map(({ key, unit, default: value }) => ({
      label: key,
      group: 'Vehicle parameters',
      end: formatValue(value, unit),
      onSelect: () => workbench.fit.include([key], true),
    }));
  return (
    <form className="fit-form" aria-label="Fit" onSubmit={submit}>
      <div className="fit-keys">
        {(['steering', 'speed'] as const).map((set) => (
          <Checkbox
            key={set}
            checked={PARAMETER_SETS[set].every((key) => keys.includes(key))}
            onChange={(on) => workbench.fit.include(PARAMETER_SETS[set], on)}
          >
            {SET_LABELS[set]}
          </Checkbox>
        ))}
        {keys.map((key) => (
          <button
            key={key}
            type="button"
            className="fit-key mono"
            aria-label={`Leave out ${key}`}
            onClick={() => workbench.fit.include([key], false)}
          >
            {key}
            <X aria-hidden />
          </button>
        ))}
        <Button icon={Plus} onClick={() => setPicking(true)}>
          Parameter
        </Button>
        {picking && <Picker label="Find a parameter" choices={choices()} onClose={() => setPicking(false)} />}
      </div>
      <div className="row">
        <span className="muted">Known</span>
        <Input
          className="grow mono"
          aria-label="What is known"
          placeholder="world.surface=gravel vehicle.occupants=1"
          value={known}
          onChange={(text) => workbench.fit.setKnown(text)}
        />
        <Button type="submit" variant="primary" icon={SlidersHorizontal} disabled={running || keys.length === 0}>
          Fit
        </Button>
      </div>
    </form>
  );
}
