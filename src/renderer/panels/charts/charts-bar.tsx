import { Download, LocateFixed, Plus, Scan, X, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCommandItem } from '../../hooks/commands.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import type { ShownRun } from '../../model/shown-runs.ts';
import { IconButton, Menu, Swatch } from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';

/** Above the charts: which line is which run, and the charts' commands. */
export function ChartsBar({ runs }: { runs: readonly ShownRun[] }): ReactElement {
  const follow = useSlice('view', (view) => view.follow);
  const hide = ({ id }: ShownRun): void => {
    workbench.view.setOverlay(id, false);
    workbench.view.dismissGhost(id);
  };
  return (
    <div className="toolbar heading">
      <ul className="grow row run-legend" aria-label="Shown runs">
        {runs.map((run) => (
          <li key={run.id} className="row">
            <button
              type="button"
              className="list-row-main"
              title={run.label}
              onClick={() => workbench.view.openRun(run.id)}
            >
              <Swatch {...run} />
              <span className={run.role === 'active' ? 'truncate' : 'truncate muted'}>
                {run.role === 'ghost' && 'Ghost: '}
                {run.name}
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
      <span className="divider" />
      <CommandButton command="view.addChart" icon={Plus} />
      <Menu
        items={[useCommandItem('file.savePng'), useCommandItem('file.saveSvg'), useCommandItem('file.exportRange')]}
      >
        <IconButton label="Save the charts or their data" icon={Download} />
      </Menu>
    </div>
  );
}
