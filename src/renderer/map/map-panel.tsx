import { Map as MapIcon } from 'lucide-react';
import { useEffect, useMemo, useRef, type ReactElement } from 'react';
import type { Scenario } from '../../core/scenario/schema.ts';
import { SURFACE_NAMES } from '../../core/world/world.ts';
import { GroundPanel, type GroundViewProps } from '../ground/ground-panel.tsx';
import { Legend } from '../ground/legend.tsx';
import { NO_MARKS } from '../ground/marks.ts';
import { builtInWorld, type Ground } from '../ground/use-ground.ts';
import { useDraft } from '../state/draft.ts';
import { useShownRuns } from '../state/shown-runs.ts';
import { useTheme } from '../theme/theme.ts';
import { useSize, type Size } from '../ui/index.ts';
import { describePoint, legendOf } from './describe.ts';
import { drawCrops, drawGrid, drawMarks } from './draw-ground.ts';
import { drawRoute, drawTrack, drawVehicle } from './draw-runs.ts';
import { lookAt, useMap, type Tool } from './map-state.ts';
import { MapTools } from './map-tools.tsx';
import { contourInterval, drawRelief } from './relief.ts';
import { readScenario, routeOf } from './route.ts';
import { usePoses, useTracks, type ByRun, type Track } from './tracks.ts';
import { useGestures } from './use-gestures.ts';
import { boundsAround, fit, type Point, type Viewport } from './viewport.ts';
import './map.css';

const HINTS: Readonly<Record<Tool, string>> = {
  look: '',
  start: 'Click to place the start, or drag to aim it. Then run the draft.',
  waypoints: 'Click to add, drag to move, right-click to remove. Then run the draft.',
};

export function MapPanel(): ReactElement {
  return <GroundPanel icon={MapIcon} View={MapView} />;
}

/** What a tool edits: the draft on its own ground, or else why it cannot. */
function useEdited(ground: Ground, tool: Tool): { shown: Pick<Ground, 'world' | 'scenario'>; obstacle?: string } {
  const text = useDraft(({ draft }) => (tool === 'look' ? null : draft.scenarioText));
  return useMemo(() => {
    if (text === null) return { shown: ground };
    const scenario = readScenario(text);
    if (!scenario || !SURFACE_NAMES.includes(scenario.world.surface)) {
      return { shown: ground, obstacle: 'The scenario has a mistake. Mend it in the editor first.' };
    }
    const world = builtInWorld(scenario) ?? (scenario.world.terrain === ground.scenario.world.terrain && ground.world);
    return world
      ? { shown: { world, scenario } }
      : { shown: ground, obstacle: 'Run the draft once to load its terrain.' };
  }, [ground, text]);
}

function followsPath({ controller }: Scenario): boolean {
  return controller.kind === 'path';
}

function useViewport(size: Size, scenario: Scenario, tracks: ByRun<Track>, vehicle: Point | undefined): Viewport {
  const { camera, following, legend } = useMap();
  const travelled = useMemo(() => {
    const planned = followsPath(scenario) ? scenario.controller.waypoints : [];
    return boundsAround([scenario.vehicle.start, ...planned, ...[...tracks.values()].flatMap(({ points }) => points)]);
  }, [tracks, scenario]);
  const { xM, yM, pxPerM } = { ...(camera ?? fit(travelled, size, legend)), ...(following && vehicle) };
  return useMemo(() => ({ xM, yM, pxPerM, ...size }), [xM, yM, pxPerM, size]);
}

function MapView({ ground, marks: runMarks }: GroundViewProps): ReactElement {
  const { tool: chosen, legend } = useMap();
  const { shown, obstacle } = useEdited(ground, chosen);
  const tool = obstacle ? 'look' : chosen;
  const { world, scenario } = shown;
  const theme = useTheme();
  const marks = world === ground.world ? runMarks : NO_MARKS;
  const route = useMemo(() => routeOf(scenario), [scenario]);

  const runs = useShownRuns();
  const tracks = useTracks(runs);
  const poses = usePoses(runs);
  const activeId = runs.at(0)?.id ?? '';
  const [stage, size] = useSize();
  const view = useViewport(size, scenario, tracks, poses.get(activeId));
  const terrain = useMemo(
    () => ({ world, soilWater: scenario.world.soilWater, theme, contourM: contourInterval(world, view.pxPerM) }),
    [world, scenario, theme, view.pxPerM],
  );
  const { handlers, dragged, hovered } = useGestures(view, tool, route, tracks.get(activeId));

  useEffect(() => lookAt(ground.world), [ground.world]);

  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = canvas.current && clearCanvas(canvas.current, view);
    if (!context) return;
    drawRelief(context, view, terrain);
    drawCrops(context, view, terrain);
    drawMarks(context, view, marks);
    drawGrid(context, view);
    if (tool === 'look' && followsPath(scenario)) drawRoute(context, view, route, false);
    const placed = runs.flatMap((run) => (poses.has(run.id) ? [{ run, pose: poses.get(run.id)! }] : []));
    for (const { run, pose } of placed)
      if (tracks.has(run.id)) drawTrack(context, view, run, tracks.get(run.id)!, pose);
    for (const { run, pose } of placed.toReversed()) drawVehicle(context, view, run, pose, ground.vehicle);
    if (tool !== 'look') drawRoute(context, view, dragged ?? route, true);
  }, [view, terrain, marks, runs, tracks, poses, ground, scenario, route, dragged, tool]);

  const entries = useMemo(() => (legend ? legendOf(terrain, view, marks) : []), [legend, terrain, view, marks]);
  const note = obstacle ?? (HINTS[tool] || (hovered && describePoint(terrain, marks, hovered)));
  return (
    <div ref={stage} className="stage grow map" data-tool={tool}>
      <canvas
        ref={canvas}
        className="stage-picture"
        tabIndex={0}
        role="application"
        aria-label="Map"
        aria-description={KEYS}
        {...handlers}
      />
      <MapTools view={view} world={world} canClear={route.waypoints.length > 0} />
      {legend && <Legend runs={runs} entries={entries} />}
      {note && <p className={`stage-card stage-note truncate ${obstacle ? 'warning' : ''}`}>{note}</p>}
    </div>
  );
}

const KEYS =
  'Alt and the arrows pan, and Page Up and Page Down zoom. With a tool, Enter places a point in the middle, and Backspace removes the last.';

/** Gives a canvas the screen's own resolution, and a context that draws in CSS pixels. Null while it has no size. */
function clearCanvas(canvas: HTMLCanvasElement, { width, height }: Viewport): CanvasRenderingContext2D | null {
  if (width === 0 || height === 0) return null;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext('2d');
  context?.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
