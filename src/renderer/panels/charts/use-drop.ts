/** Dropping a signal or a chart on the charts. */
import { useState, type DragEvent } from 'react';
import type { Chart } from '../../../core/analysis/chart-layout.ts';
import { draggedIn, type Dragged } from '../../charts/drag.ts';
import { workbench } from '../../hooks/workbench.ts';
import { chartOf } from '../../model/chart-edits.ts';
import { attempt } from '../../ui/index.ts';

/** Above or below a chart, on it, or on its right axis. */
type Zone = 'above' | 'below' | 'onto' | 'right';

const EDGE_PX = 12;
const RIGHT_PX = 70;

interface DropProps {
  'data-drop': Zone | undefined;
  onDragEnter: (event: DragEvent) => void;
  onDragOver: (event: DragEvent) => void;
  onDragLeave: () => void;
  onDrop: (event: DragEvent) => void;
}

/** Props for a chart's row or, with no chart, for the room below them all. */
export function useDrop(target?: Chart): DropProps {
  const [zone, setZone] = useState<Zone>();
  const claim = (event: DragEvent): void => {
    const dragged = draggedIn(event);
    if (!dragged) return;
    event.preventDefault();
    event.stopPropagation();
    const now = zoneOf(event, dragged, target);
    setZone(event.type === 'drop' ? undefined : now);
    if (event.type === 'drop') void attempt(() => drop(dragged, now, target));
  };
  return {
    'data-drop': zone,
    onDragEnter: claim,
    onDragOver: claim,
    onDragLeave: () => setZone(undefined),
    onDrop: claim,
  };
}

function zoneOf({ clientX, clientY, currentTarget }: DragEvent, { signal }: Dragged, target?: Chart): Zone {
  if (!target) return 'below';
  const { top, bottom, right } = currentTarget.getBoundingClientRect();
  const edge = signal && !target.lanes ? Math.min(EDGE_PX, (bottom - top) / 4) : (bottom - top) / 2;
  if (clientY <= top + edge) return 'above';
  if (clientY >= bottom - edge) return 'below';
  return clientX > right - RIGHT_PX ? 'right' : 'onto';
}

function drop({ signal: trace, chart: source }: Dragged, zone: Zone, target?: Chart): void {
  const { charts } = workbench;
  const signal = trace && { key: trace.key, label: trace.label, unit: trace.unit };
  const joins = zone === 'onto' || zone === 'right';
  if (signal && joins) {
    const ownAxis = source === target ? 'left' : undefined;
    charts.addSignal(target, signal, zone === 'right' ? 'right' : ownAxis);
    if (source && source !== target) charts.removeSignal(source, signal.key);
    return;
  }
  const chart = signal && source?.traces.length !== 1 ? chartOf(signal) : source!;
  if (zone === 'below' && target) charts.addBelow(chart, target);
  else charts.add(chart, target);
  if (signal && source && source !== chart) charts.removeSignal(source, signal.key);
}
