import type { ReactElement } from 'react';
import { closeDialog } from '../shell/dialog-state.ts';
import { useChannels } from '../state/applied.ts';
import { Picker, type Choice } from '../ui/index.ts';
import { addChart, chartOf, TIMING_CHARTS, useCharts } from './chart-list.ts';

export function ChartPicker(): ReactElement {
  const { charts } = useCharts();
  const channels = useChannels() ?? [];
  const removed = TIMING_CHARTS.filter(({ title }) => !charts.some((chart) => chart.title === title));
  const choices: Choice[] = [
    ...removed.map((chart) => ({ label: chart.title, group: 'Standard charts', onSelect: () => addChart(chart) })),
    ...channels.map(({ key, meaning, unit }) => ({
      label: key,
      group: key.split('.')[0],
      detail: meaning,
      end: unit,
      onSelect: () => addChart(chartOf(key)),
    })),
  ];
  return <Picker label="Find a channel to chart" choices={choices} onClose={closeDialog} />;
}
