/** Hands over the files that are dropped anywhere on the window. Other drags are left to the page. */
export function takeDrops(window: Pick<Window, 'addEventListener'>, take: (files: File[]) => void): void {
  const claim = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'drop') take(Array.from(event.dataTransfer.files));
  };
  // If the element under the pointer has just changed, its `dragenter` alone decides whether the drop happens.
  for (const type of ['dragenter', 'dragover', 'drop'] as const)
    window.addEventListener(type, claim, { capture: true });
}
