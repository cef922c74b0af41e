/** Answers the page's requests to the desktop, after checking who sent each and what it carries. */
import { existsSync } from 'node:fs';
import { dirname, extname, isAbsolute, join } from 'node:path';
import { app, clipboard, dialog, ipcMain, nativeTheme, powerSaveBlocker, shell } from 'electron';
import type { FileFilter, IpcMainEvent, IpcMainInvokeEvent } from 'electron';
import * as z from 'zod/mini';
import { COMMAND_IDS } from '../protocol/commands.ts';
import {
  FILE_KINDS,
  IPC,
  OPENABLE_KINDS,
  type DesktopRequests,
  type FileGrant,
  type FileKind,
} from '../protocol/desktop.ts';
import { showInMenu } from './menu.ts';
import { isOwnPage } from './page.ts';
import { fileKindSchema, themeSchema } from './settings.ts';
import type { Workbench } from './workbench.ts';

const MAX_COPIED_CHARACTERS = 50_000_000;
const MAX_DROPPED_FILES = 100;

type Name = keyof DesktopRequests;
type Answers = {
  [N in Name]: (
    ...parameters: Parameters<DesktopRequests[N]>
  ) => ReturnType<DesktopRequests[N]> | Promise<ReturnType<DesktopRequests[N]>>;
};

const text = (maxLength: number): z.ZodMiniString => z.string().check(z.maxLength(maxLength));

const commandIds = z.array(z.enum(COMMAND_IDS));

const PARAMETERS = {
  launchFiles: z.tuple([]),
  openAnyFile: z.tuple([]),
  openFile: z.tuple([fileKindSchema]),
  saveFile: z.tuple([fileKindSchema, text(1000)]),
  saveAndOpenFile: z.tuple([fileKindSchema, text(1000)]),
  setMenu: z.tuple([commandIds, commandIds]),
  recentFiles: z.tuple([]),
  showInFolder: z.tuple([text(128)]),
  copyText: z.tuple([text(MAX_COPIED_CHARACTERS)]),
  setTheme: z.tuple([themeSchema]),
  setRunning: z.tuple([z.boolean()]),
} satisfies Record<Name, z.ZodMiniType>;

const requestName = z.enum(Object.keys(PARAMETERS) as Name[]);
const droppedPaths = z.array(z.string().check(z.refine(isAbsolute)));

export function answerDesktopRequests(workbench: Workbench, launchPaths: readonly string[]): void {
  const answers = answersFor(workbench, [...launchPaths]);
  const trusted = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean =>
    !workbench.window.isDestroyed() &&
    senderFrame === workbench.window.webContents.mainFrame &&
    isOwnPage(senderFrame.url);

  ipcMain.handle(IPC.request, (event, name: unknown, parameters: unknown) => {
    const known = requestName.safeParse(name).data;
    const checked = known && PARAMETERS[known].safeParse(parameters).data;
    if (!trusted(event) || !known || !checked) throw new Error('The desktop refused this request.');
    return (answers[known] as (...parameters: unknown[]) => unknown)(...checked);
  });
  ipcMain.on(IPC.connect, (event) => {
    if (trusted(event)) workbench.connectPage();
  });
  ipcMain.on(IPC.drop, (event, paths: unknown) => {
    if (!trusted(event)) return;
    for (const path of droppedPaths.safeParse(paths).data?.slice(0, MAX_DROPPED_FILES) ?? []) void workbench.open(path);
  });
}

function answersFor(workbench: Workbench, launchPaths: string[]): Answers {
  const { window, settings, grants } = workbench;
  const lastFolder = (): string => settings.values.lastFolder ?? app.getPath('documents');
  let blocker: number | undefined;

  async function choose(title: string, filters: FileFilter[]): Promise<string | undefined> {
    const options = { title, defaultPath: lastFolder(), filters };
    const path = (await dialog.showOpenDialog(window, { ...options, properties: ['openFile'] })).filePaths.at(0);
    if (path) settings.update({ lastFolder: dirname(path) });
    return path;
  }

  async function chooseToSave(kind: FileKind, name: string, access: FileGrant['access']): Promise<FileGrant | null> {
    const { filePath } = await dialog.showSaveDialog(window, {
      defaultPath: join(lastFolder(), name.replace(/[\\/:*?"<>|]/g, '-')),
      filters: filtersFor(kind),
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    });
    if (!filePath) return null;
    settings.update({ lastFolder: dirname(filePath) });
    return workbench.grant(withExtension(filePath, kind), kind, access);
  }

  return {
    launchFiles: () => Promise.all(launchPaths.splice(0).map((path) => workbench.grant(path))),
    async openAnyFile() {
      const extensions = OPENABLE_KINDS.flatMap((kind) => FILE_KINDS[kind].extensions);
      const path = await choose('Open', [
        { name: 'All that Furrow opens', extensions },
        ...filtersFor(...OPENABLE_KINDS),
      ]);
      if (path) await workbench.open(path);
    },
    async openFile(kind) {
      const path = await choose(`Open ${FILE_KINDS[kind].label.toLowerCase()}`, filtersFor(kind));
      return path ? workbench.grant(path, kind) : null;
    },
    saveFile: (kind, suggestedName) => chooseToSave(kind, suggestedName, 'write'),
    saveAndOpenFile: (kind, suggestedName) => chooseToSave(kind, suggestedName, 'read'),
    setMenu: showInMenu,
    recentFiles: () => grants.recent(),
    showInFolder(token) {
      const grant = grants.find(token);
      if (grant) shell.showItemInFolder(grant.path);
    },
    copyText: (copied) => clipboard.writeText(copied),
    setTheme(theme) {
      nativeTheme.themeSource = theme;
      settings.update({ theme });
    },
    setRunning(running) {
      if (blocker !== undefined) powerSaveBlocker.stop(blocker);
      blocker = running ? powerSaveBlocker.start('prevent-app-suspension') : undefined;
    },
  };
}

function filtersFor(...kinds: FileKind[]): FileFilter[] {
  return [
    ...kinds.map((kind) => ({ name: FILE_KINDS[kind].label, extensions: [...FILE_KINDS[kind].extensions] })),
    { name: 'All files', extensions: ['*'] },
  ];
}

/** Linux's dialog adds no extension. Nor does this, where that would replace a file that nobody was asked about. */
function withExtension(path: string, kind: FileKind): string {
  const extended = `${path}.${FILE_KINDS[kind].extensions[0]}`;
  return extname(path) === '' && !existsSync(extended) ? extended : path;
}
