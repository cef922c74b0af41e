/** Dragging signals and charts within the window. */
import type { DragEvent } from 'react';
import type { Chart, Signal } from '../../core/analysis/chart-layout.ts';

const TYPE = 'application/x-furrow-chart';

/** A signal, with the chart that it leaves if it comes from one, or else a whole chart. */
export type Dragged =
  { readonly signal: Signal; readonly chart?: Chart } | { readonly signal?: never; readonly chart: Chart };

/** A drag's own data cannot be read until the drop, and the charts must show beforehand what will happen. */
let dragged: Dragged | null = null;

/** Props that let an element be dragged onto the charts. */
export function draggable(what: Dragged): { draggable: true; onDragStart: (event: DragEvent) => void } {
  const onDragStart = (event: DragEvent): void => {
    event.stopPropagation();
    event.dataTransfer.setData(TYPE, '');
    dragged = what;
  };
  return { draggable: true, onDragStart };
}

/** Null for anything else that is being dragged, such as a file or a tab. */
export function draggedIn({ dataTransfer }: DragEvent): Dragged | null {
  return dataTransfer.types.includes(TYPE) ? dragged : null;
}
