import type { ReactElement } from 'react';
import { IconButton } from '../ui/index.ts';
import { CAMERAS, useScene } from './scene-state.ts';

export function SceneTools(): ReactElement {
  const { camera, forces, rays } = useScene();
  return (
    <div className="stage-card stage-tools" role="group" aria-label="3D tools">
      <IconButton
        label="Chase camera, which turns with the vehicle"
        pressed={camera === 'chase'}
        onClick={() => useScene.setState(CAMERAS.chase)}
      >
        Chase
      </IconButton>
      <IconButton
        label="Orbit camera, which keeps its bearing"
        pressed={camera === 'orbit'}
        onClick={() => useScene.setState(CAMERAS.orbit)}
      >
        Orbit
      </IconButton>
      <hr />
      <IconButton
        label="Forces of the ground on each tyre"
        pressed={forces}
        onClick={() => useScene.setState({ forces: !forces })}
      >
        Forces
      </IconButton>
      <IconButton label="Rays of the suspension" pressed={rays} onClick={() => useScene.setState({ rays: !rays })}>
        Rays
      </IconButton>
    </div>
  );
}
