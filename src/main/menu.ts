import { existsSync } from 'node:fs';
import { app, clipboard, dialog, Menu, nativeTheme, shell, type MenuItemConstructorOptions } from 'electron';
import { COMMAND_IDS, COMMANDS, type CommandId, type MenuName } from '../protocol/commands.ts';
import type { Theme } from '../protocol/desktop.ts';
import type { Workbench } from './workbench.ts';

type Item = MenuItemConstructorOptions;

const IS_MAC = process.platform === 'darwin';
const SEPARATOR: Item = { type: 'separator' };

const THEMES: Partial<Record<CommandId, Theme>> = {
  'view.themeSystem': 'system',
  'view.themeLight': 'light',
  'view.themeDark': 'dark',
};

/** What the page last said. */
let state: Record<'enabled' | 'ticked', readonly CommandId[]> = { enabled: [], ticked: [] };

/** Builds the native menu from the table of commands, and again whenever the recent files change. */
export function installMenu(workbench: Workbench): void {
  const install = (): void => {
    Menu.setApplicationMenu(Menu.buildFromTemplate(template(workbench)));
    showInMenu();
  };
  workbench.settings.on('change', ({ recent, theme }) => (recent ? install() : theme && showInMenu()));
  install();
}

/** Greys out the commands that can do nothing, and ticks the toggles that are on. */
export function showInMenu(enabled = state.enabled, ticked = state.ticked): void {
  state = { enabled, ticked };
  const menu = Menu.getApplicationMenu();
  for (const id of COMMAND_IDS) {
    const item = menu?.getMenuItemById(id);
    if (!item) continue;
    item.enabled = enabled.includes(id);
    if (COMMANDS[id].toggles) item.checked = ticked.includes(id) || THEMES[id] === nativeTheme.themeSource;
  }
}

function template(workbench: Workbench): Item[] {
  const commands = (menu: MenuName): Item[] => commandItems(menu, (id) => workbench.tell({ type: 'command', id }));
  const file = commands('File');
  file.splice(file.findIndex((item) => item.id === 'file.open') + 1, 0, recentMenu(workbench));
  const text: Item[] = [
    { role: 'zoomIn', label: 'Larger text' },
    { role: 'zoomOut', label: 'Smaller text' },
    { role: 'resetZoom', label: 'Normal text' },
  ];
  const help: Item[] = [
    { id: 'help.log', label: 'Show the log file', click: () => shell.showItemInFolder(workbench.log.file) },
    { role: 'toggleDevTools', label: 'Developer tools' },
    SEPARATOR,
    { id: 'help.about', label: 'About Furrow', click: () => void showAbout(workbench) },
  ];
  return [
    ...(IS_MAC ? [{ role: 'appMenu' } as const] : []),
    { label: '&File', submenu: [...file, SEPARATOR, { role: IS_MAC ? 'close' : 'quit' }] },
    { role: 'editMenu', label: '&Edit' },
    { label: '&Run', submenu: commands('Run') },
    { label: '&Go', submenu: commands('Go') },
    { label: '&View', submenu: [...commands('View'), SEPARATOR, ...text, { role: 'togglefullscreen' }] },
    { role: 'help', label: '&Help', submenu: [...commands('Help'), SEPARATOR, ...help] },
  ];
}

function commandItems(menu: MenuName, send: (id: CommandId) => void): Item[] {
  const ids = COMMAND_IDS.filter((id) => COMMANDS[id].menu === menu);
  return ids.flatMap((id, index) => {
    const { label, key, group, whileTyping, toggles } = COMMANDS[id];
    // The page handles keys, because only it knows when the user is typing. macOS cannot show a key without binding it.
    const shown: Item =
      IS_MAC && key && !whileTyping
        ? { label: `${label}  (${key})` }
        : { label, accelerator: key, registerAccelerator: false };
    const click = (): void => {
      // Electron has turned the tick over, but only the page knows whether the toggle will follow.
      showInMenu();
      send(id);
    };
    const item: Item = { id, ...shown, type: toggles ? 'checkbox' : 'normal', click };
    return index > 0 && COMMANDS[ids[index - 1]].group !== group ? [SEPARATOR, item] : [item];
  });
}

function recentMenu(workbench: Workbench): Item {
  const recent = workbench.grants.recent().filter(({ path }) => existsSync(path));
  const files = recent.map(({ path, kind }): Item => ({
    label: path.replaceAll('&', '&&'),
    click: () => void workbench.open(path, kind),
  }));
  return {
    id: 'file.recent',
    label: 'Open recent',
    enabled: files.length > 0,
    submenu: [...files, SEPARATOR, { label: 'Clear the list', click: () => workbench.grants.clearRecent() }],
  };
}

async function showAbout({ window, log }: Workbench): Promise<void> {
  const { electron, chrome, node } = process.versions;
  const message = `Furrow ${app.getVersion()}`;
  const detail = [
    'A timing workbench for drive-by-wire Polaris Ranger controllers. MIT licence.',
    '',
    `Electron ${electron}, Chromium ${chrome}, Node ${node}, ${process.platform} ${process.arch}`,
    `Log: ${log.file}`,
  ].join('\n');
  const buttons = ['Close', 'Copy'];
  const { response } = await dialog.showMessageBox(window, { title: 'About Furrow', message, detail, buttons });
  if (buttons[response] === 'Copy') await clipboard.writeText(`${message}\n${detail}`);
}
