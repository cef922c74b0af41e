/** F6 leaps between the parts of the window, which Tab would take dozens of presses to cross. */

/** A group of panels is known by its front tab. */
const PARTS = '.window-bar, [role=tab][aria-selected=true]:not([role=tabpanel] *)';

export function focusNextPart(direction: 1 | -1): void {
  const parts = [...document.querySelectorAll<HTMLElement>(PARTS)].filter((part) => part.clientWidth > 0);
  const present = parts.findIndex((part) =>
    [part.closest('[role=tablist]') ?? part, panelOf(part)].some((area) => area?.contains(document.activeElement)),
  );
  const next = parts.at((present < 0 ? Math.min(0, direction) : present + direction) % parts.length)!;
  const entry =
    panelOf(next)?.querySelector<HTMLElement>('[data-panel=runs]:not([inert]) [role=tree]') ??
    next.querySelector<HTMLElement>('button:enabled, input:enabled');
  (entry ?? next).focus();
}

function panelOf(tab: Element): HTMLElement | null {
  return document.getElementById(tab.getAttribute('aria-controls') ?? '');
}
