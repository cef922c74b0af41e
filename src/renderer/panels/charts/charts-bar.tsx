import { Download, LocateFixed, Plus, Scan, SeparatorVertical, X, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCommandItem } from '../../hooks/commands.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { shortNames, type ShownRun } from '../../model/shown-runs.ts';
import { IconButton, Menu, Swatch } from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';
import { LayoutMenu } from './layout-menu.tsx';

/** Above the charts: which line is which run, and the charts' commands. */
export function ChartsBar({ runs }: { runs: readonly ShownRun[] }): ReactElement {
  const follow = useSlice('view', (view) => view.follow);
  const hasSecond = useSlice('charts', ({ second }) => second !== null);
  const { charts, view, layout } = workbench;
  const names = shortNames(runs.map(({ name }) => name));
  const hide = ({ id }: ShownRun): void => {
    charts.highlight(null);
    view.setOverlay(id, false);
    view.dismissGhost(id);
  };
  return (
    <div className={runs.length > 2 ? 'toolbar heading charts-bar crowded' : 'toolbar heading charts-bar'}>
      <LayoutMenu />
      <ul className="grow row run-legend" aria-label="Shown runs">
        {runs.map((run, index) => (
          <li
            key={run.id}
            className="row"
            onPointerEnter={() => charts.highlight(run.id)}
            onPointerLeave={() => charts.highlight(null)}
          >
            <button type="button" className="list-row-main" title={run.label} onClick={() => view.openRun(run.id)}>
              <Swatch {...run} />
              <span className={run.role === 'active' ? 'truncate' : 'truncate muted'}>
                {run.role === 'ghost' && 'Ghost: '}
                {names[index]}
              </span>{' '}
              <span className="muted">#{run.number}</span>
            </button>
            {run.role !== 'active' && <IconButton label={`Hide ${run.label}`} icon={X} onClick={() => hide(run)} />}
          </li>
        ))}
      </ul>
      <CommandButton command="view.follow" icon={LocateFixed} pressed={follow}>
        Follow
      </CommandButton>
      <CommandButton command="view.zoomOut" icon={ZoomOut} />
      <CommandButton command="view.zoomIn" icon={ZoomIn} />
      <CommandButton command="view.fit" icon={Scan} />
      <CommandButton
        command="view.secondCursor"
        icon={SeparatorVertical}
        pressed={hasSecond}
        onClick={() => charts.setSecondCursor(hasSecond ? null : view.cursor)}
      />
      <span className="divider" />
      <Menu
        items={[
          useCommandItem('view.addChart'),
          useCommandItem('view.deriveSignal'),
          { label: 'Show all signals, to drag from', onSelect: () => layout.showPanel('signals') },
        ]}
      >
        <IconButton label="Add a chart" icon={Plus} />
      </Menu>
      <Menu
        items={[
          useCommandItem('file.saveFigure'),
          useCommandItem('file.savePng'),
          useCommandItem('file.saveSvg'),
          useCommandItem('file.exportRange'),
        ]}
      >
        <IconButton label="Save the charts or their data" icon={Download} />
      </Menu>
    </div>
  );
}
