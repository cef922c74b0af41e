import type { ReactElement } from 'react';
import { useFileHandler } from '../commands/files.ts';
import { call } from '../service/call.ts';
import { refreshQueries } from '../service/use-query.ts';
import { Tabs } from '../ui/index.ts';
import { MarginView } from './margin-view.tsx';
import { useSweep } from './sweep-state.ts';
import { SweepView } from './sweep-view.tsx';
import './sweep.css';

const MODES = [
  { value: 'sweep', label: 'Variants' },
  { value: 'margin', label: 'Margin' },
] as const;

export function SweepPanel(): ReactElement {
  const mode = useSweep((state) => state.mode);
  useFileHandler('sweep', async ({ token }) => {
    const { id } = await call('sweep.import', { file: token });
    useSweep.setState({ mode: 'sweep', sweepId: id });
    refreshQueries();
  });
  return (
    <Tabs label="Kind of search" tabs={MODES} value={mode} onChange={(chosen) => useSweep.setState({ mode: chosen })}>
      {mode === 'sweep' ? <SweepView /> : <MarginView />}
    </Tabs>
  );
}
