import { Maximize2, Minimize2 } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ReactElement } from 'react';
import { Panel } from 'react-resizable-panels';
import { ChartsHidden } from '../figure/charts-hidden.ts';
import { useCommand } from '../hooks/commands.ts';
import { desktop, useSlice, workbench } from '../hooks/workbench.ts';
import { useChartCommands } from '../panels/charts/use-chart-commands.ts';
import { useDraftFiles } from '../panels/editor/draft-files.ts';
import { Overview } from '../panels/overview/overview.tsx';
import { TransportBar } from '../panels/transport/transport-bar.tsx';
import { useTransportCommands } from '../panels/transport/use-transport-commands.ts';
import { CommandButton } from '../widgets/command-button.tsx';
import { Contained, TabbedArea, useFrontPanel } from './area.tsx';
import { Dialogs } from './dialogs.tsx';
import { Examples } from './examples.tsx';
import { load, RunList } from './panels.ts';
import { Border, Split } from './split.tsx';
import { StatusBar } from './status-bar.tsx';
import { Toasts } from './toasts.tsx';

const Charts = load(() => import('../panels/charts/charts-panel.tsx'), 'ChartsPanel');

export function App(): ReactElement {
  return (
    <Tooltip.Provider delayDuration={450} disableHoverableContent>
      <Commands />
      <div className="app">
        <TransportBar />
        <main className="grow">
          <Split id="columns" orientation="horizontal">
            <Panel
              id="left"
              defaultSize={236}
              minSize={180}
              maxSize="35%"
              groupResizeBehavior="preserve-pixel-size"
              collapsible
            >
              <Left />
            </Panel>
            <Border label="Width of the runs" />
            <Panel id="centre" minSize={420}>
              <Centre />
            </Panel>
            <Border label="Width of the editors" />
            <Panel id="right" defaultSize="26%" minSize={280} maxSize="50%" collapsible>
              <Right />
            </Panel>
          </Split>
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
  useCommand('view.themeSystem', () => desktop.setTheme('system'));
  useCommand('view.themeLight', () => desktop.setTheme('light'));
  useCommand('view.themeDark', () => desktop.setTheme('dark'));
  useCommand('view.resetLayout', () => workbench.layout.reset());
  return null;
}

function Left(): ReactElement {
  return (
    <Split id="left-rows" orientation="vertical">
      <Panel id="runs" minSize={140}>
        <Contained>
          <RunList />
        </Contained>
      </Panel>
      <Border label="Height of the runs" />
      <Panel id="examples" defaultSize="42%" minSize={32}>
        <Examples />
      </Panel>
    </Split>
  );
}

function Centre(): ReactElement {
  const panel = useFrontPanel('centre');
  const tall = useSlice('layout', (layout) => layout.tall[panel.id] ?? panel.tall ?? false);
  useCommand('view.maximize', () => workbench.layout.setTall(panel.id, !tall));
  return (
    <Split id="centre-rows" orientation="vertical">
      <Panel id="views" defaultSize="43%" minSize={32}>
        <ChartsHidden value={tall}>
          <TabbedArea
            area="centre"
            label="Views"
            actions={<CommandButton command="view.maximize" icon={tall ? Minimize2 : Maximize2} />}
          />
        </ChartsHidden>
      </Panel>
      {!tall && <Border label="Height of the views" />}
      {!tall && (
        <Panel id="charts" defaultSize="57%" minSize={140}>
          <Contained>
            <Charts />
          </Contained>
        </Panel>
      )}
    </Split>
  );
}

function Right(): ReactElement {
  return (
    <Split id="right-rows" orientation="vertical">
      <Panel id="editor" defaultSize="52%" minSize={32}>
        <TabbedArea area="editor" label="Editors" />
      </Panel>
      <Border label="Height of the editors" />
      <Panel id="events" minSize={32}>
        <TabbedArea area="events" label="Findings" />
      </Panel>
    </Split>
  );
}
