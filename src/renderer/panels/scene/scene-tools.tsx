import type { ReactElement } from 'react';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { IconButton } from '../../ui/index.ts';

export function SceneTools(): ReactElement {
  const { camera, forces, rays } = useSlice('scene');
  return (
    <div className="stage-card stage-tools" role="group" aria-label="3D tools">
      <IconButton
        label="Chase camera, which turns with the vehicle"
        pressed={camera === 'chase'}
        onClick={() => workbench.scene.chooseCamera('chase')}
      >
        Chase
      </IconButton>
      <IconButton
        label="Orbit camera, which keeps its bearing"
        pressed={camera === 'orbit'}
        onClick={() => workbench.scene.chooseCamera('orbit')}
      >
        Orbit
      </IconButton>
      <hr />
      <IconButton
        label="Forces of the ground on each tyre"
        pressed={forces}
        onClick={() => workbench.scene.toggle('forces')}
      >
        Forces
      </IconButton>
      <IconButton label="Rays of the suspension" pressed={rays} onClick={() => workbench.scene.toggle('rays')}>
        Rays
      </IconButton>
    </div>
  );
}
