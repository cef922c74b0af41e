/** Gives the sandboxed page `window.furrow`. Neither the port nor `ipcRenderer` crosses over. */
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { IPC, type Desktop, type DesktopEvent, type DesktopRequests } from '../protocol/desktop.ts';
import type { FurrowApi } from '../protocol/window-api.ts';
import { takeDrops } from './drops.ts';
import { ServiceClient } from './service-client.ts';

const service = new ServiceClient();
ipcRenderer.on(IPC.port, ({ ports }) => service.connect(ports[0]));

const listeners = new Set<(event: DesktopEvent) => void>();
const unheard: DesktopEvent[] = [];
ipcRenderer.on(IPC.event, (_ipcEvent, event: DesktopEvent) => {
  if (listeners.size === 0) unheard.push(event);
  for (const listener of listeners) listener(event);
});

function request<Name extends keyof DesktopRequests>(name: Name): Desktop[Name] {
  return ((...parameters: unknown[]) => ipcRenderer.invoke(IPC.request, name, parameters)) as Desktop[Name];
}

const desktop: Desktop = {
  launchFiles: request('launchFiles'),
  openAnyFile: request('openAnyFile'),
  openFile: request('openFile'),
  saveFile: request('saveFile'),
  saveAndOpenFile: request('saveAndOpenFile'),
  setMenu: request('setMenu'),
  recentFiles: request('recentFiles'),
  showInFolder: request('showInFolder'),
  copyText: request('copyText'),
  setTheme: request('setTheme'),
  setRunning: request('setRunning'),
  onEvent(listener) {
    listeners.add(listener);
    for (const event of unheard.splice(0)) listener(event);
    return () => void listeners.delete(listener);
  },
};

// Drops are taken here, ahead of the page. Only a file that came from the system has a path, so a page cannot forge one.
takeDrops(window, (files) =>
  ipcRenderer.send(IPC.drop, files.map((file) => webUtils.getPathForFile(file)).filter(Boolean)),
);

const api: Record<keyof FurrowApi, unknown> = {
  call: service.call.bind(service),
  on: service.on.bind(service),
  desktop,
};
contextBridge.exposeInMainWorld('furrow', api);
ipcRenderer.send(IPC.connect);
