import type { ReactElement } from 'react';
import { closeDialog } from '../../hooks/commands.ts';
import { useChannels } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { chartOf, TIMING_CHARTS } from '../../model/charts.ts';
import { Picker, type Choice } from '../../ui/index.ts';

export function ChartPicker(): ReactElement {
  const { charts } = useSlice('charts');
  const channels = [...useChannels().values()];
  const removed = TIMING_CHARTS.filter(({ title }) => !charts.some((chart) => chart.title === title));
  const choices: Choice[] = [
    ...removed.map((chart) => ({
      label: chart.title,
      group: 'Standard charts',
      onSelect: () => workbench.charts.add(chart),
    })),
    ...channels.map(({ key, meaning, unit }) => ({
      label: key,
      group: key.split('.')[0],
      detail: meaning,
      end: unit,
      onSelect: () => workbench.charts.add(chartOf(key)),
    })),
  ];
  return <Picker label="Find a channel to chart" choices={choices} onClose={closeDialog} />;
}
