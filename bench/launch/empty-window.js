// The least that an Electron app can be: one sandboxed window of Furrow's size, with a line of text.
import { app, BrowserWindow } from 'electron';

void app.whenReady().then(() => new BrowserWindow({ width: 1600, height: 940 }).loadURL('data:text/html,<p>Empty</p>'));
