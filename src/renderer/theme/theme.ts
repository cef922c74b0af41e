import { create } from 'zustand';

const dark = matchMedia('(prefers-color-scheme: dark)');

/** The theme in force, which follows the system or the user's choice. Whatever draws on a canvas redraws when it changes. */
export const useTheme = create((): 'light' | 'dark' => (dark.matches ? 'dark' : 'light'));

dark.addEventListener('change', () => useTheme.setState(dark.matches ? 'dark' : 'light', true));

/** Turns `var(--name)` into its present value, for a canvas, WebGL or an exported picture. */
export function resolveColor(color: string): string {
  const name = /^var\((.+)\)$/.exec(color)?.[1];
  return name ? getComputedStyle(document.documentElement).getPropertyValue(name).trim() : color;
}
