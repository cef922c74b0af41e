import { Box, MonitorX } from 'lucide-react';
import { useEffect, useRef, useState, type DOMAttributes, type ReactElement } from 'react';
import { GroundPanel, type GroundViewProps } from '../../ground/ground-panel.tsx';
import { Legend, type LegendEntry } from '../../ground/legend.tsx';
import { StageNote } from '../../ground/stage-note.tsx';
import { takeNudge, useKeyboardFocus } from '../../ground/view-keys.ts';
import { useShownRuns } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { useTheme } from '../../theme/theme.ts';
import { Button, EmptyState, formatValue, Loading, useSize } from '../../ui/index.ts';
import { FORCE_COLORS, NEWTONS_PER_M, RAY_COLORS } from './contacts.ts';
import { usePlaced } from './poses.ts';
import { SceneTools } from './scene-tools.tsx';
import { Stage } from './stage.ts';

const RAD_PER_PX = 0.006;
const NUDGE_RAD = 0.12;
const KEY_HINT = 'Alt and the arrows move the camera, and Page Up and Page Down zoom.';

const FORCE_ENTRIES: readonly LegendEntry[] = [
  { label: `Load, ${formatValue(NEWTONS_PER_M / 1000, 'kN')} a metre`, fill: FORCE_COLORS.load },
  { label: 'Drive and braking', fill: FORCE_COLORS.along },
  { label: 'Side force', fill: FORCE_COLORS.across },
];
const RAY_ENTRIES: readonly LegendEntry[] = [
  { label: 'Ray, wheel loaded', fill: RAY_COLORS.touching },
  { label: 'Ray, wheel in the air', fill: RAY_COLORS.airborne },
];

const GESTURES: DOMAttributes<HTMLElement> = {
  onPointerDown: ({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId),
  onPointerMove: ({ currentTarget, pointerId, movementX, movementY }) => {
    if (currentTarget.hasPointerCapture(pointerId))
      workbench.scene.moveCamera(-movementX * RAD_PER_PX, movementY * RAD_PER_PX, 1);
  },
  onWheel: ({ deltaY }) => workbench.scene.moveCamera(0, 0, Math.exp(-deltaY / 600)),
  onKeyDown: (event) => {
    const nudge = takeNudge(event);
    if (nudge) workbench.scene.moveCamera(nudge.right * NUDGE_RAD, nudge.up * NUDGE_RAD, 1.25 ** nudge.closer);
  },
};

export function ScenePanel(): ReactElement {
  return <GroundPanel icon={Box} View={SceneOrFailure} />;
}

type Failure = 'missing' | 'lost';

function SceneOrFailure(props: GroundViewProps): ReactElement {
  const [failure, setFailure] = useState<Failure | null>(null);
  if (failure === null) return <SceneView {...props} onFailure={setFailure} />;
  return failure === 'lost' ? (
    <EmptyState
      icon={MonitorX}
      title="The graphics driver dropped the 3D view"
      action={<Button onClick={() => setFailure(null)}>Draw it again</Button>}
    />
  ) : (
    <EmptyState
      icon={MonitorX}
      title="The 3D view needs WebGL"
      action={<Button onClick={() => workbench.layout.showPanel('map')}>Show the map</Button>}
    >
      This computer’s graphics driver does not offer WebGL 2. Everything else in Furrow works without it.
    </EmptyState>
  );
}

function SceneView({
  ground,
  marks,
  onFailure,
}: GroundViewProps & { onFailure: (failure: Failure) => void }): ReactElement {
  const [frame, size] = useSize();
  const [look, theme, runs] = [useSlice('scene'), useTheme(), useShownRuns()];
  const { data: vehicles, error } = usePlaced(runs);
  const [keyed, focusHandlers] = useKeyboardFocus();
  const activeId = runs.at(0)?.id;
  const holder = useRef<HTMLDivElement>(null);
  const stage = useRef<Stage>(null);

  // A canvas serves one context for life, so each stage is given a new one.
  useEffect(() => {
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('webgl2', { antialias: true });
    if (!context) return onFailure('missing');
    const onLost = (): void => onFailure('lost');
    canvas.addEventListener('webglcontextlost', onLost);
    holder.current!.replaceChildren(canvas);
    const made = (stage.current = new Stage(canvas, context));
    return () => {
      canvas.removeEventListener('webglcontextlost', onLost);
      made.dispose();
    };
  }, [onFailure]);

  useEffect(() => {
    if (!vehicles?.length || size.width === 0 || size.height === 0) return;
    // Another run's ground and marks can come before its poses. The last picture stays until they agree.
    if (vehicles[0].run.id !== activeId) return;
    const request = requestAnimationFrame(() => stage.current?.draw({ size, theme, look, ground, marks, vehicles }));
    return () => cancelAnimationFrame(request);
  }, [size, theme, look, ground, marks, vehicles, activeId]);

  const entries = [...(look.forces ? FORCE_ENTRIES : []), ...(look.rays ? RAY_ENTRIES : [])];
  return (
    <div ref={frame} className="stage grow">
      <div
        ref={holder}
        className="stage-picture"
        tabIndex={0}
        role="application"
        aria-label="3D view"
        aria-description={KEY_HINT}
        {...GESTURES}
        {...focusHandlers}
      />
      {!vehicles && !error && <Loading />}
      <SceneTools />
      <Legend runs={runs} entries={entries} />
      <StageNote
        warning={error && `The vehicle could not be read. ${error.message}`}
        lines={[vehicles?.[0]?.pose.isKnown === false && 'The log has no position here.', keyed && KEY_HINT]}
      />
    </div>
  );
}
