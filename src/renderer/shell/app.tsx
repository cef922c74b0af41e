import { Tooltip } from 'radix-ui';
import type { ReactElement } from 'react';
import { Contained, TabbedArea } from './area.tsx';
import { RunList } from './panels.ts';
import { Toasts } from './toasts.tsx';

export function App(): ReactElement {
  return (
    <Tooltip.Provider delayDuration={450} disableHoverableContent>
      <div style={{ display: 'grid', gridTemplateColumns: '240px 1fr 340px', height: '100%' }}>
        <Contained>
          <RunList />
        </Contained>
        <TabbedArea area="centre" label="Views" />
      </div>
      <Toasts />
    </Tooltip.Provider>
  );
}
