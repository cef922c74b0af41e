import { Tooltip } from 'radix-ui';
import type { ReactElement } from 'react';
import { useCommand } from '../hooks/commands.ts';
import { desktop } from '../hooks/workbench.ts';
import { useChartCommands } from '../panels/charts/use-chart-commands.ts';
import { useDraftFiles } from '../panels/editor/draft-files.ts';
import { Overview } from '../panels/overview/overview.tsx';
import { TransportBar } from '../panels/transport/transport-bar.tsx';
import { useTransportCommands } from '../panels/transport/use-transport-commands.ts';
import { Dialogs } from './dialogs.tsx';
import { DockView } from './dock-view.tsx';
import { useNativeMenu, useTitle } from './native.ts';
import { StatusBar } from './status-bar.tsx';
import { Toasts } from './toasts.tsx';

export function App(): ReactElement {
  return (
    <Tooltip.Provider delayDuration={450} disableHoverableContent>
      <Commands />
      <div className="app">
        <TransportBar />
        <main className="grow dock">
          <DockView />
        </main>
        <Overview />
        <StatusBar />
      </div>
      <Dialogs />
      <Toasts />
    </Tooltip.Provider>
  );
}

/** Handles the commands that belong to no panel. It stands apart so that what they watch redraws nothing. */
function Commands(): null {
  useTransportCommands();
  useChartCommands();
  useDraftFiles();
  useTitle();
  useNativeMenu();
  useCommand('view.themeSystem', () => desktop.setTheme('system'));
  useCommand('view.themeLight', () => desktop.setTheme('light'));
  useCommand('view.themeDark', () => desktop.setTheme('dark'));
  return null;
}
