import { useSyncExternalStore } from 'react';

const DARK = '(prefers-color-scheme: dark)';
/** It is only listened to. Reading it between a change and the next frame would swallow that change's event. */
const dark = matchMedia(DARK);

/** The theme in force, which follows the system or the user's choice. */
export function currentTheme(): 'light' | 'dark' {
  return matchMedia(DARK).matches ? 'dark' : 'light';
}

/** Returns the way to stop listening. */
export function onThemeChange(listener: () => void): () => void {
  dark.addEventListener('change', listener);
  return () => dark.removeEventListener('change', listener);
}

/** Whatever draws on a canvas redraws when it changes. */
export function useTheme(): 'light' | 'dark' {
  return useSyncExternalStore(onThemeChange, currentTheme);
}

/** Turns `var(--name)` into its present value, for a canvas, WebGL or an exported picture. */
export function resolveColor(color: string, within: Element = document.documentElement): string {
  const name = /^var\((.+)\)$/.exec(color)?.[1];
  return name ? getComputedStyle(within).getPropertyValue(name).trim() : color;
}
