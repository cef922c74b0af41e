/**
 * Where to start the worker thread whose entry is `NAME.thread.ts`, in the same folder as the calling module.
 * The build puts every module in one folder, so the entry stays a sibling of its caller. Names must be unique.
 *
 * @param caller `import.meta.url`
 */
export function threadUrl(caller: string, name: string): URL {
  const extension = new URL(caller).pathname.endsWith('.ts') ? 'ts' : 'js';
  return new URL(`${name}.thread.${extension}`, caller);
}
