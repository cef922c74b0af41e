/** The tabs of each area, in order. A panel's code loads when it is first shown, and only the front tab is mounted. */
import { lazy, type ComponentType } from 'react';
import type { FileKind } from '../../protocol/desktop.ts';
import type { Area } from '../state/layout.ts';

export interface Panel {
  readonly id: string;
  readonly label: string;
  readonly Content: ComponentType;
  /** It takes the whole height until the user says otherwise. */
  readonly tall?: true;
  /** Files of these kinds bring it to the front. It takes them with `useFileHandler`. */
  readonly opens?: readonly FileKind[];
}

/** Loads a component by its exported name. */
export function load<Name extends string>(
  module: () => Promise<Record<Name, ComponentType>>,
  name: Name,
): ComponentType {
  return lazy<ComponentType>(async () => ({ default: (await module())[name] }));
}

// prettier-ignore
export const PANELS: Readonly<Record<Area, readonly Panel[]>> = {
  centre: [
    { id: 'map', label: 'Map', Content: load(() => import('../map/map-panel.tsx'), 'MapPanel') },
    { id: 'scene', label: '3D', Content: load(() => import('../scene/scene-panel.tsx'), 'ScenePanel') },
    { id: 'commands', label: 'Commands', Content: load(() => import('../timeline/timeline-panel.tsx'), 'TimelinePanel') },
    { id: 'energy', label: 'Energy', Content: load(() => import('../energy/energy-panel.tsx'), 'EnergyPanel') },
    { id: 'compare', label: 'Compare', tall: true, Content: load(() => import('../compare/compare-panel.tsx'), 'ComparePanel') },
    { id: 'sweep', label: 'Sweep', tall: true, opens: ['sweep'], Content: load(() => import('../sweep/sweep-panel.tsx'), 'SweepPanel') },
    { id: 'connection', label: 'Connection', Content: load(() => import('../connection/connection-panel.tsx'), 'ConnectionPanel') },
    { id: 'log', label: 'Log', tall: true, opens: ['log'], Content: load(() => import('../logs/log-panel.tsx'), 'LogPanel') },
  ],
  editor: [
    { id: 'scenario', label: 'Scenario', Content: load(() => import('../editor/editor-panel.tsx'), 'ScenarioPanel') },
    { id: 'overrides', label: 'Overrides', Content: load(() => import('../editor/editor-panel.tsx'), 'OverridesPanel') },
    { id: 'inspector', label: 'Inspector', Content: load(() => import('../inspector/inspector-panel.tsx'), 'InspectorPanel') },
  ],
  events: [
    { id: 'events', label: 'Events', Content: load(() => import('../events/events-panel.tsx'), 'EventsPanel') },
    { id: 'statistics', label: 'Statistics', Content: load(() => import('../statistics/statistics-panel.tsx'), 'StatisticsPanel') },
    { id: 'bookmarks', label: 'Bookmarks', Content: load(() => import('../bookmarks/bookmarks-panel.tsx'), 'BookmarksPanel') },
  ],
};

/** The list of saved runs, at the left. It is always mounted. */
export const RunList = load(() => import('../runs/run-list.tsx'), 'RunList');
