import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { CALLS } from '../../protocol/api.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { FEATURES } from './features.ts';
import { fileFeature } from './files.ts';
import { Server } from './server.ts';

function serve(features, prepare = () => {}) {
  const folder = temporaryFolder();
  const storeFile = join(folder, 'runs.db');
  prepare(storeFile);
  const server = new Server(features, storeFile);
  onTestFinished(() => server.close());
  const sent = [];
  const receive = server.connect((message) => sent.push(message));
  const call = async (name, parameters) => {
    await receive({ id: 7, name, parameters });
    return sent.findLast((message) => message.id === 7);
  };
  const grant = (name, access) => {
    server.files.add({ token: name, kind: 'vehicle', access, name, path: join(folder, name) });
    return join(folder, name);
  };
  return { server, storeFile, sent, receive, call, grant };
}

const handling = (handler) => [() => ({ handlers: { 'session.reset': handler, 'session.branch': handler } })];

test('every declared call has exactly one handler', () => {
  const names = [];
  const listing = FEATURES.map((make) => (context) => {
    const feature = make(context);
    names.push(...Object.keys(feature.handlers));
    return feature;
  });
  void serve(listing).call('files.watch', { files: [] });
  expect(names.sort()).toEqual(Object.keys(CALLS).sort());
});

test('a handler gets checked parameters with their defaults', async () => {
  const { call } = serve(handling((parameters) => parameters));
  expect(await call('session.branch', { runId: 'a', step: 3, sameArrivals: true })).toEqual({
    id: 7,
    result: { runId: 'a', step: 3, sameArrivals: true, settings: {}, paused: false },
  });
});

test.each([
  ['session.branch', { runId: 'a', step: -1, sameArrivals: true }, /step/],
  ['session.reset', { path: 'polaris.json' }, /path/],
  ['session.reset', null, /expected object/],
  ['__proto__', {}, /no call named/],
  ['constructor', {}, /no call named/],
])('%s with %j reaches no handler', async (name, parameters, reason) => {
  const handler = vi.fn();
  expect((await serve(handling(handler)).call(name, parameters)).failure.message).toMatch(reason);
  expect(handler).not.toHaveBeenCalled();
});

test('what is not a request is ignored', async () => {
  const { receive, sent } = serve([]);
  for (const message of [null, 'text', { id: 'x', name: 'session.reset' }, []]) await receive(message);
  expect(sent).toEqual([]);
});

test("an input error's problems cross as data", async () => {
  const problems = [{ message: 'Too heavy.', key: 'chassis.dry_mass_kg', line: 2 }];
  const { call } = serve(handling(() => Promise.reject(new InputError(problems))));
  expect((await call('session.reset', {})).failure.problems).toEqual(problems);
});

test('a reply goes to the page that asked, even after a reload', async () => {
  const slow = Promise.withResolvers();
  const { server, call } = serve(handling(() => slow.promise));
  const reply = call('session.reset', {});
  const toNewPage = vi.fn();
  server.connect(toNewPage);
  slow.resolve('late');
  expect((await reply).result).toBe('late');
  expect(toNewPage).not.toHaveBeenCalled();
});

test('a damaged store fails each call, is left alone, and can be replaced without a restart', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const damaged = 'not a database '.repeat(100);
  const { call, storeFile } = serve([fileFeature], (file) => writeFileSync(file, damaged));
  expect((await call('files.watch', { files: [] })).failure.message).toContain(storeFile);
  expect(readFileSync(storeFile, 'utf8')).toBe(damaged);
  rmSync(storeFile);
  expect(await call('files.watch', { files: [] })).toHaveProperty('result');
});

test('a token works only for the access that it was granted', () => {
  const { server, grant } = serve([]);
  const path = grant('polaris.json', 'read');
  expect(server.files.toRead('polaris.json').path).toBe(path);
  expect(() => server.files.toWrite('polaris.json')).toThrow(InputError);
  expect(() => server.files.toRead(path)).toThrow(InputError);
});

test('a watched file is noticed when an editor replaces it, and when it is deleted', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { call, sent, grant } = serve([fileFeature]);
  const path = grant('polaris.json', 'read');
  writeFileSync(path, '{}');
  await call('files.watch', { files: ['polaris.json'] });
  const noticed = (exists) => ({
    notice: 'file-changed',
    payload: { file: 'polaris.json', name: 'polaris.json', exists },
  });

  writeFileSync(`${path}~`, '{ "chassis": {} }');
  renameSync(`${path}~`, path);
  vi.runOnlyPendingTimers();
  expect(sent).toContainEqual(noticed(true));
  rmSync(path);
  vi.runOnlyPendingTimers();
  expect(sent).toContainEqual(noticed(false));
});
