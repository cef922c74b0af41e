import type { ReactElement } from 'react';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { Tabs } from '../../ui/index.ts';
import { BaselinesView } from './baselines-view.tsx';
import { RunsView } from './runs-view.tsx';
import { WhatIfView } from './what-if-view.tsx';
import './compare.css';

const MODES = [
  { value: 'runs', label: 'Runs' },
  { value: 'what-if', label: 'What if' },
  { value: 'baselines', label: 'Baselines' },
] as const;

const VIEWS = { runs: RunsView, 'what-if': WhatIfView, baselines: BaselinesView };

export function ComparePanel(): ReactElement {
  const mode = useSlice('compare', (state) => state.mode);
  const View = VIEWS[mode];
  return (
    <Tabs
      label="What to compare"
      tabs={MODES}
      value={mode}
      onChange={(chosen) => workbench.compare.choose({ mode: chosen })}
    >
      <View />
    </Tabs>
  );
}
