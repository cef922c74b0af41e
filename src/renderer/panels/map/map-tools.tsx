import { Expand, Flag, Globe, List, LocateFixed, Minus, Plus, Route as RouteIcon, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { World } from '../../../core/world/world.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import type { Tool } from '../../model/map.ts';
import { IconButton } from '../../ui/index.ts';
import { zoom, ZOOM_STEP } from './camera.ts';
import { clearWaypoints } from './route.ts';
import { fit, type Viewport } from './viewport.ts';

/** Following comes at least this close, where the vehicle's wheels and ruts can be seen. */
const FOLLOW_PX_PER_M = 14;

interface MapToolsProps {
  view: Viewport;
  world: World;
  canClear: boolean;
  /** Called when a tool is taken up. */
  onTool: () => void;
}

export function MapTools({ view, world: { terrain }, canClear, onTool }: MapToolsProps): ReactElement {
  const { camera, following, tool, legend } = useSlice('map');
  const { grid } = terrain;
  const showWhole = (): void => {
    const [eastM, northM] = [(grid!.columns * grid!.cellXM) / 2, (grid!.rows * grid!.cellYM) / 2];
    workbench.map.lookFrom(fit({ westM: -eastM, eastM, southM: -northM, northM }, view, legend));
  };
  const follow = (): void => {
    const pxPerM = following ? view.pxPerM : Math.max(view.pxPerM, FOLLOW_PX_PER_M);
    workbench.map.lookFrom({ ...view, pxPerM }, !following);
  };
  const choose = (chosen: Tool): void => {
    if (tool === chosen) return workbench.map.dropTool();
    workbench.map.takeTool(chosen, view);
    onTool();
  };

  return (
    <div className="stage-card stage-tools" role="group" aria-label="Map tools">
      <IconButton icon={Plus} label="Zoom the map in" accelerator="PageUp" onClick={() => zoom(view, ZOOM_STEP)} />
      <IconButton
        icon={Minus}
        label="Zoom the map out"
        accelerator="PageDown"
        onClick={() => zoom(view, 1 / ZOOM_STEP)}
      />
      <IconButton icon={Expand} label="Fit the path" pressed={!camera} onClick={() => workbench.map.lookFrom(null)} />
      {grid && <IconButton icon={Globe} label="Show the whole map" onClick={showWhole} />}
      <IconButton icon={LocateFixed} label="Follow the vehicle" pressed={following} onClick={follow} />
      <IconButton icon={List} label="Show the legend" pressed={legend} onClick={() => workbench.map.toggleLegend()} />
      <hr />
      <IconButton icon={Flag} label="Place the start" pressed={tool === 'start'} onClick={() => choose('start')}>
        Start
      </IconButton>
      <IconButton
        icon={RouteIcon}
        label="Place waypoints"
        pressed={tool === 'waypoints'}
        onClick={() => choose('waypoints')}
      >
        Waypoints
      </IconButton>
      {tool === 'waypoints' && (
        <IconButton icon={Trash2} label="Remove all waypoints" disabled={!canClear} onClick={clearWaypoints} />
      )}
    </div>
  );
}
