/** F6 leaps between the parts of the window, which Tab would take dozens of presses to cross. */

const PARTS = '.window-bar, [data-panel]:not(:has([data-panel]))';
/** Within a part, the first of these that exists takes the focus. */
const ENTRIES = ['[role=tree]', '[role=tab][aria-selected=true]', 'button:enabled, input:enabled'];

export function focusNextPart(direction: 1 | -1): void {
  const parts = [...document.querySelectorAll(PARTS)].filter((part) => part.clientWidth > 0);
  const present = parts.findIndex((part) => part.contains(document.activeElement));
  const next = parts.at((present < 0 ? Math.min(0, direction) : present + direction) % parts.length)!;
  for (const selector of ENTRIES) {
    const entry = next.querySelector<HTMLElement>(selector);
    if (entry) return entry.focus();
  }
}
