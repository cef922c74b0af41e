import type { ReactElement } from 'react';
import type { Scope } from '../../charts/data.ts';
import { FigureDialog } from '../../figure/figure-dialog.tsx';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { AxesDialog } from './axes-dialog.tsx';
import { SignalPicker } from './chart-picker.tsx';
import { DeriveDialog } from './derive-dialog.tsx';
import { NameDialog } from './layout-menu.tsx';

const { charts } = workbench;

export function ChartDialogs({ scope }: { scope: Scope }): ReactElement | null {
  const dialog = useSlice('charts', (state) => state.dialog);
  const onClose = (): void => charts.openDialog(null);
  switch (dialog?.kind) {
    case undefined:
      return null;
    case 'signal':
      return (
        <SignalPicker
          label={`Find a signal to add to ${dialog.chart.title}`}
          onSelect={(signal) => charts.addSignal(dialog.chart, signal)}
          onClose={onClose}
        />
      );
    case 'x':
      return (
        <SignalPicker
          label={`Find a signal to plot ${dialog.chart.title} against`}
          onSelect={(x) => charts.change(dialog.chart, { x })}
          onClose={onClose}
        />
      );
    case 'axes':
      return <AxesDialog chart={dialog.chart} onClose={onClose} />;
    case 'derive':
      return <DeriveDialog {...dialog} onClose={onClose} />;
    case 'name':
      return <NameDialog onClose={onClose} />;
    case 'figure':
      return <FigureDialog scope={scope} onClose={onClose} />;
  }
}
