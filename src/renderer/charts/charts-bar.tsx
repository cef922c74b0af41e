import { Download, LocateFixed, Plus, Scan, X, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ShownRun } from '../state/shown-runs.ts';
import { openRun, setOverlay, useView } from '../state/view.ts';
import { CommandButton, IconButton, Menu, Swatch } from '../ui/index.ts';

/** Above the charts: which line is which run, and the charts' commands. */
export function ChartsBar({ runs }: { runs: readonly ShownRun[] }): ReactElement {
  const follow = useView((view) => view.follow);
  const hide = ({ id }: ShownRun): void => {
    setOverlay(id, false);
    useView.setState(({ ghostId }) => ({ ghostId: ghostId === id ? null : ghostId }));
  };
  return (
    <div className="toolbar heading">
      <ul className="grow row run-legend" aria-label="Shown runs">
        {runs.map((run) => (
          <li key={run.id} className="row">
            <button type="button" className="list-row-main" title={run.label} onClick={() => openRun(run.id)}>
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
      <Menu items={['file.savePng', 'file.saveSvg', 'file.exportRange']}>
        <IconButton label="Save the charts or their data" icon={Download} />
      </Menu>
    </div>
  );
}
