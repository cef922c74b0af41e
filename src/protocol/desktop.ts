/** What the window may ask of the desktop, and what the desktop tells it. The main process answers these. */
import type { CommandId } from './commands.ts';

/** The files a dialog can offer. */
export const FILE_KINDS = {
  scenario: { label: 'Scenario', extensions: ['json', 'jsonc'] },
  vehicle: { label: 'Vehicle parameters', extensions: ['json', 'jsonc'] },
  bundle: { label: 'Run bundle', extensions: ['furrow'] },
  sweep: { label: 'Sweep results', extensions: ['sweep'] },
  log: { label: 'Command log', extensions: ['mcap', 'db3', 'csv', 'tsv', 'txt', 'log', 'zstd', 'yaml', 'bag'] },
  terrain: { label: 'Elevation file', extensions: ['asc', 'tif', 'tiff'] },
  field: { label: 'Boundary or route', extensions: ['geojson', 'kml', 'kmz', 'gpx'] },
  soils: { label: 'Soils', extensions: ['json', 'jsonc'] },
  trace: { label: 'Link trace', extensions: ['up', 'down', 'trace'] },
  layout: { label: 'Chart layout', extensions: ['charts'] },
  source: {
    label: 'Source code',
    extensions: ['py', 'ts', 'mts', 'js', 'mjs', 'cjs', 'c', 'cc', 'cpp', 'h', 'hpp', 'rs', 'yaml', 'toml'],
  },
  csv: { label: 'CSV', extensions: ['csv'] },
  mcap: { label: 'MCAP', extensions: ['mcap'] },
  html: { label: 'Report', extensions: ['html'] },
  image: { label: 'Image', extensions: ['png', 'svg'] },
} as const;

export type FileKind = keyof typeof FILE_KINDS;

/** What can be opened or dropped. A file takes the first of these that lists its extension. */
export const OPENABLE_KINDS = [
  'scenario',
  'vehicle',
  'bundle',
  'sweep',
  'log',
  'terrain',
  'field',
  'soils',
  'trace',
  'layout',
] as const;
export type OpenableKind = (typeof OPENABLE_KINDS)[number];

/** The text files that the window edits. Once one is opened, it may be saved without asking again. */
export const EDITABLE_KINDS: readonly FileKind[] = ['scenario', 'source', 'vehicle'];

/**
 * Leave to use one file that the user chose. Calls name a file by `token` only; `path` is there to be shown.
 * A token lasts until the app quits, and beyond that while its file is among the recent ones.
 */
export interface FileGrant {
  readonly token: string;
  readonly kind: FileKind;
  readonly access: 'read' | 'write';
  readonly name: string;
  readonly path: string;
}

export type Theme = 'system' | 'light' | 'dark';

export type DesktopEvent =
  /** A menu item was chosen. */
  | { readonly type: 'command'; readonly id: CommandId }
  /** A file came from the command line, the recent files, the file manager or a drop on the window. */
  | { readonly type: 'open'; readonly file: FileGrant }
  /** The simulation process died and a new one, with no session, took its place. Show the message and reload. */
  | { readonly type: 'service-restarted'; readonly message: string }
  /** Something to tell the user, such as that the window was reloaded after a crash. */
  | { readonly type: 'warning'; readonly message: string };

export interface DesktopRequests {
  /** The files named when the app was launched. Only the first call gets them, so a reload does not open them again. */
  launchFiles(): FileGrant[];
  /** Shows an open dialog for every kind of file. The choice arrives as an `open` event. */
  openAnyFile(): void;
  /** Shows an open dialog. Null if it was cancelled. */
  openFile(kind: FileKind): FileGrant | null;
  /** Shows a save dialog. Null if it was cancelled. */
  saveFile(kind: FileKind, suggestedName: string): FileGrant | null;
  /** As `saveFile`, and the file counts as opened, so that it can be saved again and is among the recent ones. */
  saveAndOpenFile(kind: FileKind, suggestedName: string): FileGrant | null;
  /** Newest first. */
  recentFiles(): FileGrant[];
  showInFolder(token: string): void;
  copyText(text: string): void;
  /** Sets the theme of menus and dialogs, and what `prefers-color-scheme` reports. It is remembered. */
  setTheme(theme: Theme): void;
  /** Which of the menu's commands can do something now, and which toggles are on. */
  setMenu(enabled: CommandId[], ticked: CommandId[]): void;
  /** While true, the system is asked not to slow the app's timers. */
  setRunning(running: boolean): void;
}

export type Desktop = {
  readonly [Name in keyof DesktopRequests]: (
    ...parameters: Parameters<DesktopRequests[Name]>
  ) => Promise<ReturnType<DesktopRequests[Name]>>;
} & {
  /** Events that arrived before the first listener are delivered to it. Returns the way to stop listening. */
  onEvent(listener: (event: DesktopEvent) => void): () => void;
};

/** Electron IPC channels between the main process and the preload. */
export const IPC = {
  request: 'furrow:request',
  event: 'furrow:event',
  drop: 'furrow:drop',
  connect: 'furrow:connect',
  port: 'furrow:port',
} as const;
