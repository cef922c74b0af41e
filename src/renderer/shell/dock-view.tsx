import { DockLocation, Layout, TabSetNode, type ITabSetRenderValues, type TabNode } from 'flexlayout-react';
import { ChevronsRight, EllipsisVertical, Maximize2, Minimize2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { COMMANDS } from '../../protocol/commands.ts';
import { ChartsHidden } from '../figure/charts-hidden.ts';
import { useCommand } from '../hooks/commands.ts';
import { useSlice, useWorkbench, workbench } from '../hooks/workbench.ts';
import { IconButton, Menu, type MenuItem } from '../ui/index.ts';
import { float, groupsOf, isFloating, isFolded, move, stackedWith } from './arrangement.ts';
import { Contained } from './contained.tsx';
import { Dock } from './dock.ts';
import { PANELS } from './panels.ts';
import 'flexlayout-react/style/underline.css';
import './dock.css';

const dock = new Dock(workbench.layout, PANELS, () => innerWidth);
const SETTLING_FRAMES = 30;
const ICONS = { more: <ChevronsRight /> };

/** The panels, which are docked, split and floated by dragging their tabs or through each group's menu. */
export function DockView(): ReactElement {
  const model = useWorkbench(() => dock.model);
  useCommand('view.maximize', () => dock.toggleExpanded());
  useCommand('view.resetLayout', () => workbench.layout.reset());
  return (
    <Layout
      model={model}
      factory={contentOf}
      onRenderTabSet={addButtons}
      icons={ICONS}
      supportsPopout={false}
      tabDragSpeed={0.1}
      constrainFloatPanels
      realtimeResize
    />
  );
}

function contentOf(tab: TabNode): ReactElement {
  return <PanelContent id={tab.getId()} />;
}

function PanelContent({ id }: { id: string }): ReactElement | undefined {
  const { Content, stays } = Object.values(PANELS)
    .flat()
    .find((panel) => panel.id === id)!;
  const inSight = useSlice('layout', (layout) => layout.inSight.includes(id));
  const chartsHidden = useSlice('layout', (layout) => !layout.inSight.includes('charts'));
  if (!inSight && !stays) return undefined;
  return (
    <ChartsHidden value={chartsHidden}>
      <div className="panel" data-panel={id} inert={!inSight}>
        <Contained>
          <Content />
        </Contained>
      </div>
    </ChartsHidden>
  );
}

function addButtons(group: unknown, { buttons }: ITabSetRenderValues): void {
  if (group instanceof TabSetNode) buttons.push(<GroupButtons key="buttons" group={group} />);
}

function GroupButtons({ group }: { group: TabSetNode }): ReactElement | undefined {
  useSlice('layout', ({ arrangement }) => arrangement);
  const front = group.getSelectedNode();
  if (!front || !group.getParent()) return undefined;
  const expanded = group.isMaximized() || (!isFolded(group) && stackedWith(group).some(isFolded));
  return (
    <div className="row group-buttons">
      <IconButton
        label={`${expanded ? 'Restore' : 'Expand'} ${front.getName()}`}
        accelerator={COMMANDS['view.maximize'].key}
        side="top"
        icon={expanded ? Minimize2 : Maximize2}
        onClick={() => dock.toggleExpanded(group)}
      />
      <Menu items={movesOf(front, group)}>
        <IconButton label={`Move ${front.getName()}`} icon={EllipsisVertical} side="top" />
      </Menu>
    </div>
  );
}

/**
 * The menu's button may have gone with its group, so the focus follows the tab. The menu hands the focus back in a task
 * after it has closed, and the dock takes some frames to draw the tab in its new place, and to show it.
 */
async function followTab(id: string): Promise<void> {
  const nextFrame = (): Promise<unknown> => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  for (let frame = 0; frame < SETTLING_FRAMES && document.querySelector('[role=menu]'); frame++) await nextFrame();
  for (let frame = 0, arrived = false; frame < SETTLING_FRAMES; frame++) {
    await nextFrame();
    const tab = document.querySelector<HTMLElement>(`[role=tab][aria-controls$="-${id}"]`);
    if (arrived && document.activeElement === tab) continue;
    // The user has gone on to something else.
    if (arrived && document.activeElement !== document.body) return;
    tab?.focus();
    arrived ||= document.activeElement === tab;
  }
}

/** All that dragging a tab can do. */
function movesOf(tab: TabNode, group: TabSetNode): MenuItem[] {
  const { model } = dock;
  const id = tab.getId();
  const item = (label: string, act: () => unknown, disabled = false): MenuItem => ({
    label,
    disabled,
    onSelect: () => {
      act();
      void followTab(id);
    },
  });
  const alone = group.getTabNodes().length === 1;
  const others = groupsOf(model).filter((other) => other !== group && other.getSelectedNode());
  return [
    item('Split to the right', () => move(model, id, group, DockLocation.RIGHT), alone),
    item('Split below', () => move(model, id, group, DockLocation.BOTTOM), alone),
    item('Float', () => float(model, id, innerWidth, innerHeight), alone && isFloating(group)),
    item(group.isMaximized() ? 'Stop filling the window' : 'Fill the window', () => dock.toggleFilling(group)),
    'separator',
    ...others.map((other) =>
      item(`Dock with ${other.getSelectedNode()!.getName()}`, () => move(model, id, other, DockLocation.CENTER)),
    ),
    'separator',
    item(COMMANDS['view.resetLayout'].label, () => workbench.layout.reset()),
  ];
}
