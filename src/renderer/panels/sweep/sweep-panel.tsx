import type { ReactElement } from 'react';
import { useFileHandler } from '../../hooks/commands.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { Tabs } from '../../ui/index.ts';
import { HuntView } from './hunt-view.tsx';
import { MarginView } from './margin-view.tsx';
import { SweepView } from './sweep-view.tsx';
import './sweep.css';

const MODES = [
  { value: 'sweep', label: 'Variants' },
  { value: 'margin', label: 'Margin' },
  { value: 'hunt', label: 'Hunt' },
] as const;

export function SweepPanel(): ReactElement {
  const mode = useSlice('sweep', (state) => state.mode);
  useFileHandler('sweep', (file) => workbench.sweep.import(file));
  return (
    <Tabs
      label="Kind of search"
      tabs={MODES}
      value={mode}
      onChange={(chosen) => workbench.sweep.choose({ mode: chosen })}
    >
      {mode === 'sweep' ? <SweepView /> : mode === 'margin' ? <MarginView /> : <HuntView />}
    </Tabs>
  );
}
