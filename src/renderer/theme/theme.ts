import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type Theme = 'light' | 'dark';
export type ThemeChoice = Theme | 'system';

const systemDark = matchMedia('(prefers-color-scheme: dark)');
const useChoice = create(persist((): { choice: ThemeChoice } => ({ choice: 'system' }), { name: 'theme' }));

/** The theme in force. Whatever draws on a canvas redraws when it changes. */
export const useTheme = create((): Theme => 'light');

export function chooseTheme(choice: ThemeChoice): void {
  useChoice.setState({ choice });
}

/** Turns `var(--name)` into its present value, for a canvas, WebGL or an exported picture. */
export function resolveColor(color: string): string {
  const name = /^var\((.+)\)$/.exec(color)?.[1];
  return name ? getComputedStyle(document.documentElement).getPropertyValue(name).trim() : color;
}

function applyTheme(): void {
  const { choice } = useChoice.getState();
  const theme = choice === 'system' ? (systemDark.matches ? 'dark' : 'light') : choice;
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}

systemDark.addEventListener('change', applyTheme);
useChoice.subscribe(applyTheme);
applyTheme();
