import type { KeyboardEvent } from 'react';

const CONTROLS = ':is(button, input, [tabindex="0"]):not(:disabled)';
const ROWS_DOWN: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

/** For an element whose children are rows. Up and Down move between them, so Tab need not visit every one. */
export function moveAmongRows(event: KeyboardEvent): void {
  const rows = [...event.currentTarget.children].map(controlsOf).filter((controls) => controls.length > 0);
  const row = rows.findIndex((controls) => controls.includes(event.target as HTMLElement));
  if (row < 0) return;
  const column = rows[row].indexOf(event.target as HTMLElement);
  const down = ROWS_DOWN[event.key];
  if (down) {
    event.preventDefault();
    const neighbour = rows[row + down] ?? rows[row];
    (neighbour[column] ?? neighbour[0]).focus();
  } else if (event.key === 'Tab' && !rows[row][column + (event.shiftKey ? -1 : 1)]) {
    // The browser carries on from this outermost control, and so leaves the list.
    rows
      .flat()
      .at(event.shiftKey ? 0 : -1)!
      .focus({ preventScroll: true });
  }
}

function controlsOf(row: Element): HTMLElement[] {
  return [row as HTMLElement, ...row.querySelectorAll<HTMLElement>(CONTROLS)].filter((part) => part.matches(CONTROLS));
}
