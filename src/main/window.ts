import { join } from 'node:path';
import { BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron';
import { resourcePath } from '../host/installation.ts';
import type { Settings } from './settings.ts';

const PREFERRED_SIZE = { width: 1600, height: 940 };
const MIN_SIZE = { minWidth: 960, minHeight: 600 };
const SAVE_BOUNDS_AFTER_MS = 500;

/** The workbench's window, where the user left it. It has no page yet. */
export function createWindow(settings: Settings): BrowserWindow {
  const window = new BrowserWindow({
    ...startingBounds(settings.values.bounds),
    ...MIN_SIZE,
    title: 'Furrow',
    icon: resourcePath('icons', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#101316' : '#eceef0',
    webPreferences: {
      preload: join(import.meta.dirname, '..', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (settings.values.maximized) window.maximize();
  rememberBounds(window, settings);
  return window;
}

/** The saved bounds, kept within a screen that is attached now. */
function startingBounds(saved: Rectangle | undefined): Partial<Rectangle> {
  const area = (saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min((saved ?? PREFERRED_SIZE).width, area.width);
  const height = Math.min((saved ?? PREFERRED_SIZE).height, area.height);
  if (!saved) return { width, height };
  const x = Math.max(area.x, Math.min(saved.x, area.x + area.width - width));
  const y = Math.max(area.y, Math.min(saved.y, area.y + area.height - height));
  return { x, y, width, height };
}

function rememberBounds(window: BrowserWindow, settings: Settings): void {
  let timer: NodeJS.Timeout | undefined;
  const save = (): void => {
    clearTimeout(timer);
    if (!window.isDestroyed()) settings.update({ bounds: window.getNormalBounds(), maximized: window.isMaximized() });
  };
  const saveSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_BOUNDS_AFTER_MS);
  };
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
}
