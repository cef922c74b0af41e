import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { app, dialog, nativeTheme, type BrowserWindow, type RenderProcessGoneDetails } from 'electron';
import { kindOfFile } from '../host/file-kind.ts';
import { IPC, type DesktopEvent, type FileGrant, type FileKind } from '../protocol/desktop.ts';
import { Deaths } from './deaths.ts';
import { Grants } from './grants.ts';
import type { Log } from './log.ts';
import { PAGE_URL } from './page.ts';
import { Settings } from './settings.ts';
import { ServiceSupervisor } from './supervisor.ts';
import { askTrust } from './trust.ts';
import { createWindow } from './window.ts';

/** A page takes seconds to load, so one that dies on what it shows does so this often. */
const PAGE_DEATH_WINDOW_MS = 30_000;

/** The one window and the one service, kept connected through the death of either. */
export class Workbench {
  readonly log: Log;
  readonly settings: Settings;
  readonly grants: Grants;
  readonly service: ServiceSupervisor;
  readonly window: BrowserWindow;
  /** Events held while no page is there to hear them. Undefined while one is. */
  #held: DesktopEvent[] | undefined = [];
  readonly #pageDeaths = new Deaths(PAGE_DEATH_WINDOW_MS);
  /** The user has chosen to end a hung page, so its death is no crash. */
  #reloadAsked = false;

  constructor(log: Log) {
    this.log = log;
    this.settings = new Settings(join(app.getPath('userData'), 'settings.json'), log);
    nativeTheme.themeSource = this.settings.values.theme;
    this.grants = new Grants(this.settings);
    this.service = new ServiceSupervisor({
      log,
      grants: () => this.grants.all(),
      trustedFolders: () => this.settings.values.trustedFolders,
      askTrust: (folder, command) => askTrust(this, folder, command),
      restarted: (reason) => this.#serviceRestarted(reason),
      gaveUp: (reason) => void this.#serviceGaveUp(reason),
    });
    this.service.start();

    this.window = createWindow(this.settings);
    this.window.webContents.on('render-process-gone', (_event, details) => void this.#pageDied(details));
    this.window.webContents.on('console-message', ({ level, message }) => {
      if (level === 'error') log.write('window', message);
    });
    this.window.on('unresponsive', () => void this.#pageHung());
    this.#load();
  }

  /** Gives the page a line to the service, and whatever it has missed. */
  connectPage(): void {
    this.window.webContents.postMessage(IPC.port, null, [this.service.connect()]);
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const event of held) this.tell(event);
  }

  tell(event: DesktopEvent): void {
    if (this.#held) this.#held.push(event);
    else if (!this.window.isDestroyed()) this.window.webContents.send(IPC.event, event);
  }

  /** Call only with a path that the user chose. */
  async grant(
    path: string,
    kind: FileKind = kindOfFile(path),
    access: FileGrant['access'] = 'read',
  ): Promise<FileGrant> {
    const grant = this.grants.grant(path, kind, access);
    await this.service.share(grant);
    return grant;
  }

  async open(path: string, kind?: FileKind): Promise<void> {
    this.tell({ type: 'open', file: await this.grant(path, kind) });
  }

  focus(): void {
    if (this.window.isDestroyed()) return;
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
  }

  #load(): void {
    this.#held ??= [];
    this.window.loadURL(PAGE_URL).catch((error: unknown) => this.log.write('main', String(error)));
  }

  #serviceRestarted(reason: string): void {
    if (this.window.isDestroyed()) return;
    if (!this.#held) this.connectPage();
    this.tell({
      type: 'service-restarted',
      message:
        `The simulation process stopped (${reason}) and was restarted. ` +
        'A run in progress is saved up to its last second, and can be continued from Runs.',
    });
  }

  async #serviceGaveUp(reason: string): Promise<void> {
    if (!(await this.#askToRetry('The simulation process keeps stopping', reason))) return;
    this.service.start();
    this.#serviceRestarted(reason);
  }

  async #pageDied({ reason }: RenderProcessGoneDetails): Promise<void> {
    if (reason === 'clean-exit' || this.window.isDestroyed()) return;
    this.#held ??= [];
    this.log.write('main', `The window's process stopped: ${reason}`);
    const asked = this.#reloadAsked;
    this.#reloadAsked = false;
    const repeated = !asked && this.#pageDeaths.isOneTooMany();
    if (repeated && !(await this.#askToRetry('The window keeps stopping', reason))) return;
    // Navigating from inside the event, while Chromium is still clearing up, crashes the main process.
    await nextTurn();
    this.#load();
    const what = asked ? 'was' : `stopped (${reason}) and was`;
    this.tell({ type: 'warning', message: `The window ${what} reloaded. No run was affected.` });
  }

  async #pageHung(): Promise<void> {
    this.log.write('main', 'The window is not responding');
    const recovered = new AbortController();
    this.window.once('responsive', () => recovered.abort());
    const { response } = await dialog.showMessageBox(this.window, {
      type: 'warning',
      message: 'The window is not responding',
      detail: 'The simulation is a separate process, and reloading does not interrupt it.',
      buttons: ['Wait', 'Reload'],
      cancelId: 0,
      signal: recovered.signal,
    });
    if (response !== 1) return;
    this.#reloadAsked = true;
    this.window.webContents.forcefullyCrashRenderer();
  }

  /** Quits unless the user wants another try. */
  async #askToRetry(message: string, reason: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(this.window, {
      type: 'error',
      message,
      detail: `Reason: ${reason}.\nYour saved runs are unchanged. There is more in ${this.log.file}.`,
      buttons: ['Try again', 'Quit'],
      cancelId: 1,
    });
    if (response === 1) app.quit();
    return response === 0;
  }
}
