import { Map as MapIcon } from 'lucide-react';
import { useEffect, useMemo, useRef, type ReactElement } from 'react';
import { InputError } from '../../../core/errors.ts';
import { describeProgress } from '../../../core/measure/tracking.ts';
import { siteOf } from '../../../core/scenario/site.ts';
import { anchorOf, UnreadFile } from '../../../core/scenario/survey.ts';
import { GroundPanel, type GroundViewProps } from '../../ground/ground-panel.tsx';
import { Legend } from '../../ground/legend.tsx';
import { NO_MARKS } from '../../ground/marks.ts';
import { StageNote } from '../../ground/stage-note.tsx';
import { draftGround, type Ground } from '../../ground/use-ground.ts';
import { useKeyboardFocus } from '../../ground/view-keys.ts';
import { useShownRuns } from '../../hooks/runs.ts';
import { useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import type { Tool } from '../../model/map.ts';
import { useTheme } from '../../theme/theme.ts';
import { useSize, type Size } from '../../ui/index.ts';
import { drawMap } from './draw-map.ts';
import { useDrawings } from './draw-program.ts';
import { stretchesOf } from './draw-site.ts';
import { describePoint, legendOf, ROUTE_LEGEND } from './ground-words.ts';
import { KEY_HINTS, onMapKey } from './map-keys.ts';
import { MapTools } from './map-tools.tsx';
import { contourInterval } from './relief.ts';
import { followsPath, readScenario, routeOf } from './route.ts';
import { usePoses, useTracks, type ByRun, type Track } from './tracks.ts';
import { usePointer } from './use-pointer.ts';
import { boundsAround, fit, type Point, type Viewport } from './viewport.ts';
import './map.css';

const POINTER_HINTS: Readonly<Record<Tool, string>> = {
  look: '',
  start: 'Click to place the start, or drag to aim it. Then run the draft.',
  waypoints: 'Click to add, drag to move, right-click to remove. Then run the draft.',
};

const MISTAKE = 'The scenario has a mistake. Mend it in the editor first.';

export function MapPanel(): ReactElement {
  return <GroundPanel icon={MapIcon} View={MapView} />;
}

/** What a tool edits: the draft on its own ground, or else why it cannot. */
function useEdited(ground: Ground, tool: Tool): { shown: Ground; obstacle?: string } {
  const text = useSlice('draft', ({ draft }) => (tool === 'look' ? null : draft.scenarioText));
  const levelStart = useSlice('draft', ({ check }) => (tool === 'look' ? undefined : check?.scenario?.vehicle.start));
  return useMemo(() => {
    if (text === null) return { shown: ground };
    const scenario = readScenario(text, levelStart);
    if (!scenario) return { shown: ground, obstacle: MISTAKE };
    try {
      return { shown: draftGround(scenario, ground) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return {
        shown: ground,
        obstacle: error instanceof UnreadFile ? 'Run the draft once to load its terrain and other files.' : MISTAKE,
      };
    }
  }, [ground, text, levelStart]);
}

function useViewport(size: Size, ground: Ground, tracks?: ByRun<Track>, vehicle?: Point): Viewport {
  const { camera, following, legend } = useSlice('map');
  // Until a run has begun, there is nothing to see but its ground.
  const grid = useWorkbench(({ view }) => view.head === 0 && !workbench.transport.isPlaying)
    ? ground.world.terrain.grid
    : null;
  const corners = useMemo(() => {
    if (!grid) return [];
    const [xM, yM] = [((grid.columns - 1) * grid.cellXM) / 2, ((grid.rows - 1) * grid.cellYM) / 2];
    return [
      { xM, yM },
      { xM: -xM, yM: -yM },
    ];
  }, [grid]);
  const travelled = useMemo(() => {
    const { scenario } = ground;
    const { route, plots } = siteOf(ground);
    const planned = [
      ...(followsPath(scenario) ? scenario.controller.waypoints : []),
      ...route,
      ...plots.flatMap(({ plan }) => plan.rings[0]),
    ];
    const driven = [...(tracks?.values() ?? [])].flatMap(({ points }) => points);
    return boundsAround([scenario.vehicle.start, ...planned, ...driven, ...corners]);
  }, [tracks, ground, corners]);
  const { xM, yM, pxPerM } = { ...(camera ?? fit(travelled, size, legend)), ...(following && vehicle) };
  return useMemo(() => ({ xM, yM, pxPerM, ...size }), [xM, yM, pxPerM, size]);
}

function MapView({ ground, marks: runMarks }: GroundViewProps): ReactElement {
  const { tool: chosen, legend } = useSlice('map');
  const { shown, obstacle } = useEdited(ground, chosen);
  const tool = obstacle ? 'look' : chosen;
  const { world, scenario } = shown;
  const theme = useTheme();
  const marks = world === ground.world ? runMarks : NO_MARKS;
  const route = useMemo(() => routeOf(scenario), [scenario]);

  const course = useMemo(() => {
    const found = siteOf(shown).course;
    return found && found.line.lengthM > 0 ? stretchesOf(found) : null;
  }, [shown]);
  const anchor = useMemo(() => anchorOf(shown), [shown]);

  const runs = useShownRuns();
  const { data: tracks, error: tracksError } = useTracks(runs);
  const { data: poses, error: posesError } = usePoses(runs);
  const drawings = useDrawings();
  const activeId = runs.at(0)?.id ?? '';
  const [stage, size] = useSize();
  const view = useViewport(size, shown, tracks, poses?.get(activeId));
  const backdrop = useMemo(
    () => ({ world, soilWater: scenario.world.soilWater, theme, contourM: contourInterval(world, view.pxPerM) }),
    [world, scenario, theme, view.pxPerM],
  );
  const { handlers, dragged, hovered } = usePointer(view, tool, route, tracks?.get(activeId));
  const [keyed, focusHandlers] = useKeyboardFocus();

  useEffect(() => workbench.map.refitIfNew(ground.world), [ground.world]);

  const canvas = useRef<HTMLCanvasElement>(null);
  const editing = tool !== 'look';
  const drawnRoute =
    editing || (followsPath(scenario) && scenario.controller.waypoints.length > 0) ? (dragged ?? route) : null;
  useEffect(() => {
    const { vehicle } = ground;
    drawMap(canvas.current!, view, {
      backdrop,
      marks,
      runs,
      tracks,
      drawings,
      poses,
      vehicle,
      course,
      route: drawnRoute,
      editing,
    });
  }, [view, backdrop, marks, drawings, runs, tracks, poses, ground, course, drawnRoute, editing]);

  const entries = useMemo(() => (legend ? legendOf(backdrop, view, marks) : []), [legend, backdrop, view, marks]);
  const unfinished = useWorkbench(({ view: { shown: all } }) => {
    const { ending, route: kept } = all.find(({ id }) => id === activeId)?.summary ?? {};
    return ending && kept && (kept.waypointsLeft > 0 || kept.joinedAtM === null)
      ? `Route: ${describeProgress(kept)}`
      : null;
  });
  const pointed = keyed ? view : hovered;
  const failure = tracksError ?? posesError;
  return (
    <div ref={stage} className="stage grow map" data-tool={tool}>
      <canvas
        ref={canvas}
        className="stage-picture"
        tabIndex={0}
        role="application"
        aria-label="Map"
        aria-description={KEY_HINTS[tool]}
        onKeyDown={(event) => onMapKey(event, view, tool, route, tracks?.get(activeId))}
        {...handlers}
        {...focusHandlers}
      />
      {keyed && <span className="map-cross" />}
      <MapTools
        view={view}
        world={world}
        canClear={route.waypoints.length > 0}
        onTool={() => canvas.current!.focus()}
      />
      {legend && <Legend runs={runs} entries={[...ROUTE_LEGEND.filter((_, i) => course?.stretches[i]), ...entries]} />}
      <StageNote
        warning={obstacle ?? (failure && `The paths could not be read. ${failure.message}`)}
        lines={[
          !editing && unfinished,
          pointed && describePoint(backdrop, marks, pointed, anchor.from === 'default' ? null : anchor.origin),
          (keyed ? KEY_HINTS : POINTER_HINTS)[tool],
        ]}
      />
    </div>
  );
}
