import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pathToFileURL } from 'node:url';
import { expect, test } from './harness.ts';

test('the page is confined', async ({ furrow }) => {
  const requests: unknown[] = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const outside = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const file = furrow.write('private.json', { name: 'Private' });
  const page = await furrow.launch();
  const mainWindow = await furrow.app.browserWindow(page);

  await test.step('it has no Node, and only the named operations', async () => {
    const globals = await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window));
    expect(globals).toEqual([]);
    expect(await page.evaluate(() => Object.keys(window.furrow).sort())).toEqual(['call', 'desktop', 'on']);
    const preferences = await mainWindow.evaluate(({ webContents }) => webContents.getLastWebPreferences());
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, webSecurity: true, webviewTag: false });
  });

  await test.step('it loads nothing from outside, and runs no injected script', async () => {
    const outcomes = await page.evaluate(
      async ([url, fileUrl]) => {
        const loads = (tag: 'img' | 'script'): Promise<boolean> =>
          new Promise((resolve) => {
            const handlers = { onload: () => resolve(true), onerror: () => resolve(false) };
            document.head.append(Object.assign(document.createElement(tag), { src: url, ...handlers }));
          });
        const fetches = (target: string): Promise<boolean> =>
          fetch(target, { mode: 'no-cors' }).then(Boolean, () => false);
        document.head.append(Object.assign(document.createElement('script'), { text: 'window.injected = true' }));
        return [
          await loads('img'),
          await loads('script'),
          await fetches(url),
          await fetches(fileUrl),
          'injected' in window,
        ];
      },
      [outside, pathToFileURL(file).href],
    );
    expect(outcomes).toEqual([false, false, false, false, false]);
    expect(furrow.errors.splice(0).join('\n')).toContain('Content Security Policy');
  });

  await test.step('its scheme serves the bundle and nothing beside it', async () => {
    const paths = ['app/index.html', 'app/../main/index.js', 'app/..%2Fmain%2Findex.js', 'other/index.html'];
    const statuses = await furrow.app.evaluate(
      ({ net }, asked) => Promise.all(asked.map(async (path) => (await net.fetch(`furrow://${path}`)).status)),
      paths,
    );
    expect(statuses).toEqual([200, 404, 404, 404]);
  });

  await test.step('it gets no permissions and no new window', async () => {
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
    expect(await page.evaluate((url) => window.open(url), outside)).toBeNull();
  });

  await test.step('a path is not a token', async () => {
    const [{ draft }] = await furrow.call('draft.examples', {});
    await expect(furrow.call('draft.open', { file, into: draft })).rejects.toThrow(/Choose it again/);
    await expect(furrow.call('session.start', { draft: { ...draft, scenarioFile: file } })).rejects.toThrow(
      /Choose it/,
    );
    await page.evaluate((path) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(['{}'], path));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    }, file);
    expect(await page.evaluate(() => window.furrow.desktop.recentFiles())).toEqual([]);
  });

  await test.step('malformed requests are refused', async () => {
    await expect(page.evaluate(() => window.furrow.desktop.openFile('__proto__' as never))).rejects.toThrow(/refused/);
    await expect(page.evaluate(() => window.furrow.desktop.setTheme({} as never))).rejects.toThrow(/refused/);
    await expect(furrow.call('session.step', { by: 'tick', count: -1 })).rejects.toThrow(/count/);
  });

  await test.step('a __proto__ key is a mistake like any other', async () => {
    const [{ draft }] = await furrow.call('draft.examples', {});
    const before = await furrow.call('draft.check', { draft: { ...draft, scenarioText: '{}' } });
    const text = '{ "__proto__": { "durationS": 1, "seed": 9 }, "constructor.prototype.seed": 9 }';
    for (const editor of ['scenarioText', 'overridesText']) {
      const { problems } = await furrow.call('draft.check', { draft: { ...draft, [editor]: text } });
      expect(problems).not.toEqual([]);
    }
    expect(await furrow.call('draft.check', { draft: { ...draft, scenarioText: '{}' } })).toEqual(before);
  });

  await test.step('another page with the same preload gets no answer', async () => {
    const answer = await furrow.app.evaluate(async ({ app, BrowserWindow }) => {
      const preload = `${app.getAppPath()}/out/preload/index.cjs`;
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('about:blank');
      const reply = await other.webContents.executeJavaScript('furrow.desktop.recentFiles().catch(String)');
      other.destroy();
      return reply;
    });
    expect(answer).toMatch(/refused/);
  });

  await test.step('it cannot navigate away', async () => {
    const refused = await mainWindow.evaluate(({ webContents: contents }, url) => {
      void contents.executeJavaScript(`location.href = '${url}'`);
      return new Promise((resolve) => contents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)));
    }, outside);
    expect(refused).toBe(true);
  });

  expect(requests).toEqual([]);
});
