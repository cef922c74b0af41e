/** The entry of Electron's main process. */
import { resolve } from 'node:path';
import { app, Menu, powerMonitor } from 'electron';
import { defaultStoreFile } from '../host/store/location.ts';
import { answerDesktopRequests } from './desktop.ts';
import { Log } from './log.ts';
import { installMenu } from './menu.ts';
import { registerScheme, servePage } from './page.ts';
import { Workbench } from './workbench.ts';

/** The files among the arguments. In a checkout they follow the app's own folder, before which all is Electron's. */
function pathsIn(argv: readonly string[]): string[] {
  const operands = argv.slice(1).filter((argument) => !argument.startsWith('-'));
  const paths = operands.map((path) => resolve(path));
  return app.isPackaged ? paths : paths.slice(Math.max(paths.indexOf(app.getAppPath()), 0) + 1);
}

function start(launchPaths: readonly string[]): Workbench {
  const log = new Log(app.getPath('logs'));
  log.write('main', `Furrow ${app.getVersion()} on Electron ${process.versions.electron}, ${process.platform}`);
  process.on('uncaughtException', (error) => log.write('main', error.stack ?? error.message));

  servePage();
  const workbench = new Workbench(log);
  answerDesktopRequests(workbench, launchPaths);
  installMenu(workbench);

  powerMonitor.on('suspend', () => {
    log.write('main', 'The computer is going to sleep');
    workbench.service.send({ type: 'suspend' });
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void workbench.service.stop().finally(() => app.quit());
  });
  return workbench;
}

/** What a launch asks for. A second one hands this to the first, and ends. */
interface Launch {
  readonly paths: readonly string[];
  readonly store: string;
}

const launch: Launch = { paths: pathsIn(process.argv), store: resolve(defaultStoreFile()) };

if (app.requestSingleInstanceLock(launch)) {
  registerScheme();
  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null);
  const started = app.whenReady().then(() => start(launch.paths));
  const openInWindow = async ({ paths, store }: Launch): Promise<void> => {
    const workbench = await started;
    workbench.focus();
    if (store !== launch.store) {
      workbench.tell({
        type: 'warning',
        message: `This window saves to ${launch.store}. Quit it first to use ${store}.`,
      });
    }
    for (const path of paths) await workbench.open(path);
  };
  app.on('second-instance', (_event, _argv, _folder, data) => void openInWindow(data as Launch));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void openInWindow({ ...launch, paths: [path] });
  });
  app.on('window-all-closed', () => app.quit());
} else {
  console.log('Furrow is already open, so its window was brought forward.');
  app.quit();
}
