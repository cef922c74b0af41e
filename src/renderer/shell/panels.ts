/** The panels, by where each is docked at first. Its code loads when it is first shown, and it is mounted while in sight. */
import { lazy, type ComponentType } from 'react';
import type { FileKind } from '../../protocol/desktop.ts';
import { workbench } from '../hooks/workbench.ts';
import type { Area, Tab } from './arrangement.ts';
import { Examples } from './examples.tsx';

export interface Panel extends Tab {
  readonly Content: ComponentType;
  /** It takes the whole height of its column until the user says otherwise. */
  readonly tall?: true;
  /** Files of these kinds bring it to the front. It takes them with `useFileHandler`. */
  readonly opens?: readonly FileKind[];
}

/** Loads a component by its exported name. */
function load<Name extends string>(module: () => Promise<Record<Name, ComponentType>>, name: Name): ComponentType {
  return lazy<ComponentType>(async () => ({ default: (await module())[name] }));
}

// prettier-ignore
export const PANELS: Readonly<Record<Area, readonly Panel[]>> = {
  runs: [{ id: 'runs', label: 'Runs', stays: true, Content: load(() => import('../panels/runs/run-list.tsx'), 'RunList') }],
  examples: [{ id: 'examples', label: 'Examples', Content: Examples }],
  charts: [{ id: 'charts', label: 'Charts', Content: load(() => import('../panels/charts/charts-panel.tsx'), 'ChartsPanel') }],
  centre: [
    { id: 'map', label: 'Map', Content: load(() => import('../panels/map/map-panel.tsx'), 'MapPanel') },
    { id: 'scene', label: '3D', Content: load(() => import('../panels/scene/scene-panel.tsx'), 'ScenePanel') },
    { id: 'commands', label: 'Commands', Content: load(() => import('../panels/timeline/timeline-panel.tsx'), 'TimelinePanel') },
    { id: 'energy', label: 'Energy', Content: load(() => import('../panels/energy/energy-panel.tsx'), 'EnergyPanel') },
    { id: 'compare', label: 'Compare', tall: true, Content: load(() => import('../panels/compare/compare-panel.tsx'), 'ComparePanel') },
    { id: 'sweep', label: 'Sweep', tall: true, opens: ['sweep'], Content: load(() => import('../panels/sweep/sweep-panel.tsx'), 'SweepPanel') },
    { id: 'code', label: 'Code', Content: load(() => import('../panels/program/code-panel.tsx'), 'CodePanel') },
    { id: 'connection', label: 'Connection', Content: load(() => import('../panels/connection/connection-panel.tsx'), 'ConnectionPanel') },
    { id: 'log', label: 'Log', tall: true, opens: ['log'], Content: load(() => import('../panels/logs/log-panel.tsx'), 'LogPanel') },
    { id: 'fit', label: 'Fit', tall: true, Content: load(() => import('../panels/fit/fit-panel.tsx'), 'FitPanel') },
  ],
  editor: [
    { id: 'scenario', label: 'Scenario', Content: load(() => import('../panels/editor/editor-panel.tsx'), 'ScenarioPanel') },
    { id: 'overrides', label: 'Overrides', Content: load(() => import('../panels/editor/editor-panel.tsx'), 'OverridesPanel') },
    { id: 'inspector', label: 'Inspector', Content: load(() => import('../panels/inspector/inspector-panel.tsx'), 'InspectorPanel') },
    { id: 'signals', label: 'Signals', Content: load(() => import('../panels/signals/signals-panel.tsx'), 'SignalsPanel') },
  ],
  events: [
    { id: 'events', label: 'Events', Content: load(() => import('../panels/events/events-panel.tsx'), 'EventsPanel') },
    { id: 'program', label: 'Program', Content: load(() => import('../panels/program/program-panel.tsx'), 'ProgramPanel') },
    { id: 'statistics', label: 'Statistics', Content: load(() => import('../panels/statistics/statistics-panel.tsx'), 'StatisticsPanel') },
    { id: 'bookmarks', label: 'Bookmarks', Content: load(() => import('../panels/bookmarks/bookmarks-panel.tsx'), 'BookmarksPanel') },
  ],
};

/** From now on, a file that is opened brings forward the tab that reads it. */
export function showPanelsForFiles(): void {
  workbench.commands.subscribe(({ inbox }, before) => {
    const arrived = inbox.find((file) => !before.inbox.includes(file));
    const panel =
      arrived &&
      Object.values(PANELS)
        .flat()
        .find(({ opens }) => opens?.includes(arrived.kind));
    if (panel) workbench.layout.showPanel(panel.id);
  });
}
