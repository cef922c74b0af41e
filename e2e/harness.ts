/** Drives the built app in real Electron. Import `test` and `expect` from here. */
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test';
import { findElectron, sandboxFlags } from '../src/host/electron/binary.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import type { CallName, ParametersOf, ResultOf } from '../src/protocol/api.ts';
import type { CommandId } from '../src/protocol/commands.ts';
import { SERVICE_NAME } from '../src/protocol/supervision.ts';
import type {} from '../src/protocol/window-api.ts';

export { expect };

/** Software WebGL, for machines with no GPU. All else is drawn without it, which is far cheaper. */
const TEST_FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-gpu-compositing',
  '--disable-gpu-rasterization',
  '--disable-accelerated-2d-canvas',
];
const SCREEN = { x: 0, y: 0, width: 1366, height: 768 };

/** V8's compiled code is kept from test to test, as it is for a user from launch to launch. */
const CODE_CACHES = ['Code Cache', 'Node Code Cache'];
const cacheFolder = mkdtempSync(join(tmpdir(), 'furrow-e2e-cache-'));
process.once('exit', () => rmSync(cacheFolder, { recursive: true, force: true }));

/** One user's Furrow: a folder, a store and settings that last through any number of launches. */
export class Furrow {
  readonly folder = mkdtempSync(join(tmpdir(), 'furrow-e2e-'));
  readonly store = join(this.folder, 'runs.sqlite');
  readonly userData = join(this.folder, 'user-data');
  /** What the page logged as errors. Any left here at the end fails the test. */
  readonly errors: string[] = [];
  readonly env = { ...process.env, FURROW_STORE: this.store } as Record<string, string>;
  #running: { app: ElectronApplication; page: Page } | undefined;

  constructor() {
    mkdirSync(this.userData);
    for (const name of CODE_CACHES) {
      mkdirSync(join(cacheFolder, name), { recursive: true });
      symlinkSync(join(cacheFolder, name), join(this.userData, name), 'junction');
    }
    writeFileSync(join(this.userData, 'settings.json'), JSON.stringify({ bounds: SCREEN }));
  }

  get app(): ElectronApplication {
    return this.#launched().app;
  }

  get page(): Page {
    return this.#launched().page;
  }

  /** Electron's arguments for this user, with files as given to `furrow [SCENARIO]`. */
  launchArguments(...files: string[]): string[] {
    return [...sandboxFlags(), ...TEST_FLAGS, `--user-data-dir=${this.userData}`, PACKAGE_ROOT, ...files];
  }

  async launch(...files: string[]): Promise<Page> {
    const executablePath = findElectron();
    if (!executablePath) throw new Error('There is no Electron to test with. `npm test` sets one up.');
    const args = this.launchArguments(...files);
    // Playwright would otherwise pin the colour scheme to light.
    const app = await _electron.launch({ executablePath, args, env: this.env, colorScheme: null });
    app.context().on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    app.context().on('weberror', (error) => this.errors.push(error.error().stack ?? error.error().message));
    const page = await app.firstWindow();
    this.#running = { app, page };
    await page.waitForFunction(() => 'furrow' in window && document.readyState === 'complete');
    return page;
  }

  /** Quits as a user would. */
  async quit(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    await running?.app.close();
  }

  /** Quits, and removes all this user's files. */
  async dispose(): Promise<void> {
    await this.quit();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Kills one of the app's processes, or all of them, with no chance to save. */
  async kill(target: 'service' | 'page' | 'app'): Promise<void> {
    const { app } = this;
    const pids = await app.evaluate(({ app: electron, webContents }, serviceName) => {
      const processes = electron.getAppMetrics();
      return {
        service: processes.filter(({ name }) => name === serviceName).map(({ pid }) => pid),
        page: [webContents.getAllWebContents()[0].getOSProcessId()],
        app: processes.map(({ pid }) => pid),
      };
    }, SERVICE_NAME);
    expect(pids[target]).not.toEqual([]);
    const closed = target === 'app' && app.waitForEvent('close');
    for (const pid of pids[target]) process.kill(pid, 'SIGKILL');
    if (closed) this.#running = undefined;
    await closed;
  }

  /** Calls the service as the page does, and throws its failure. */
  async call<Name extends CallName>(name: Name, parameters: ParametersOf<Name>): Promise<ResultOf<Name>> {
    const reply = await this.page.evaluate(
      ([called, passed]) => window.furrow.call(called as CallName, passed as never),
      [name, parameters] as [string, unknown],
    );
    if ('failure' in reply) throw new Error(reply.failure.message);
    return reply.result as ResultOf<Name>;
  }

  /** The editors' contents as they were last saved, in JSON. */
  async savedDraft(): Promise<string> {
    return JSON.stringify(await this.call('settings.get', { key: 'window.desk' }));
  }

  clipboard(): Promise<string> {
    return this.app.evaluate(({ clipboard }) => clipboard.readText());
  }

  /** Chooses an item of the native menu. */
  async menu(id: CommandId): Promise<void> {
    await this.app.evaluate(({ Menu }, itemId) => Menu.getApplicationMenu()!.getMenuItemById(itemId)!.click(), id);
  }

  /** Open and save dialogs answer with this path from now on. Null cancels them. */
  async answerDialogs(path: string | null): Promise<void> {
    await this.app.evaluate(({ dialog }, chosen) => {
      dialog.showOpenDialog = async () => ({ canceled: !chosen, filePaths: chosen ? [chosen] : [] });
      dialog.showSaveDialog = async () => ({ canceled: !chosen, filePath: chosen ?? '' });
    }, path);
  }

  /** Drags files from the desktop onto the window. */
  async drop(...files: string[]): Promise<void> {
    const devtools = await this.page.context().newCDPSession(this.page);
    const drag = { x: 600, y: 300, data: { items: [], files, dragOperationsMask: 1 } };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await devtools.send('Input.dispatchDragEvent', { type, ...drag });
    }
  }

  async setTheme(theme: 'light' | 'dark'): Promise<void> {
    await this.page.evaluate((name) => window.furrow.desktop.setTheme(name), theme);
    await this.page.waitForFunction((name) => matchMedia(`(prefers-color-scheme: ${name})`).matches, theme);
  }

  /** With FURROW_SCREENSHOTS set, saves `test-results/screenshots/NAME-light.png` and `NAME-dark.png`, to be looked at. */
  async screenshots(name: string): Promise<void> {
    if (!process.env.FURROW_SCREENSHOTS) return;
    for (const theme of ['dark', 'light'] as const) {
      await this.setTheme(theme);
      const path = join(PACKAGE_ROOT, 'test-results', 'screenshots', `${name}-${theme}.png`);
      await this.page.screenshot({ path, animations: 'disabled' });
    }
  }

  /** Writes a file into this user's folder, as JSON unless it is text or bytes, and returns its path. */
  write(name: string, contents: string | Uint8Array | object): string {
    const path = join(this.folder, name);
    const raw = typeof contents === 'string' || contents instanceof Uint8Array;
    writeFileSync(path, raw ? contents : JSON.stringify(contents, null, 2));
    return path;
  }

  /** Runs the built command line on the same store. */
  cli(...args: string[]): Promise<{ code: number; stdout: string; stderr: string }> {
    const command = [join(PACKAGE_ROOT, 'bin', 'furrow.js'), ...args];
    return new Promise((resolve) => {
      execFile(process.execPath, command, { env: this.env, cwd: this.folder }, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
      );
    });
  }

  #launched(): { app: ElectronApplication; page: Page } {
    if (!this.#running) throw new Error('Call launch() first.');
    return this.#running;
  }
}

export const test = base.extend<{ furrow: Furrow }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  furrow: async ({}, provide) => {
    const furrow = new Furrow();
    await provide(furrow);
    await furrow.dispose();
    expect(furrow.errors, 'errors in the console').toEqual([]);
  },
});
