import type { ReactElement } from 'react';
import type { Signal } from '../../../core/analysis/chart-layout.ts';
import { isDerivedKey } from '../../../core/analysis/derived.ts';
import { closeDialog } from '../../hooks/commands.ts';
import { useChannels } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { chartOf, labelOf, signalsOf } from '../../model/chart-edits.ts';
import { SUPPLIED_LAYOUTS } from '../../model/chart-layouts.ts';
import { Picker, type Choice } from '../../ui/index.ts';

export function ChartPicker(): ReactElement {
  const charts = useSlice('charts', (state) => state.charts);
  const standard = SUPPLIED_LAYOUTS.flatMap(({ name, charts: supplied }) =>
    supplied
      .filter(({ title }) => !charts.some((chart) => chart.title === title))
      .map((chart) => ({ label: chart.title, group: `${name} charts`, onSelect: () => workbench.charts.add(chart) })),
  );
  const signals = useSignalChoices((signal) => workbench.charts.add(chartOf(signal)));
  return <Picker label="Find a channel to chart" choices={[...standard, ...signals]} onClose={closeDialog} />;
}

interface SignalPickerProps {
  label: string;
  onSelect: (signal: Signal) => void;
  onClose: () => void;
}

export function SignalPicker({ label, onSelect, onClose }: SignalPickerProps): ReactElement {
  return <Picker label={label} choices={useSignalChoices(onSelect)} onClose={onClose} />;
}

/** The layout's derived signals, and every channel of the shown runs. */
function useSignalChoices(choose: (signal: Signal) => void): Choice[] {
  const derived = signalsOf(useSlice('charts', (state) => state.charts)).filter(({ key }) => isDerivedKey(key));
  return [
    ...derived.map((signal) => ({
      label: signal.key,
      group: 'derived',
      detail: signal.label && labelOf(signal),
      end: signal.unit,
      onSelect: () => choose({ key: signal.key, label: signal.label, unit: signal.unit }),
    })),
    ...[...useChannels().values()].map(({ key, meaning, unit }) => ({
      label: key,
      group: key.split('.')[0],
      detail: meaning,
      end: unit,
      onSelect: () => choose({ key }),
    })),
  ];
}
