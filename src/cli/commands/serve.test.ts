import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../host/bridge/bridge.fixture.ts';
import { Terminal } from '../program.fixture.ts';

test('serve gives its address, and on Ctrl-C saves the run and prints its summary', async () => {
  const terminal = new Terminal();
  const scenario = terminal.write('any.json', { delivery: 'lockstep' });
  const args = ['serve', scenario, '--port', '0', '--json', '--store', terminal.store];
  const serving = promisify(execFile)(process.execPath, [join(import.meta.dirname, '..', 'main.ts'), ...args]);
  onTestFinished(() => void serving.child.kill('SIGKILL'));
  const [said] = await once(serving.child.stderr!, 'data');
  const client = await Client.connect(/ws:\/\/127\.0\.0\.1:\d+/.exec(said)![0]);
  client.socket.send('not JSON');
  await client.step(7);
  serving.child.kill('SIGINT');

  const { stdout, stderr } = await serving;
  const summary = JSON.parse(stdout);
  expect(summary).toMatchObject({ steps: 7, neverEnabled: true, status: 'finished', ending: 'stopped' });
  expect(stderr).toContain('Malformed messages: 1.');
  expect(await terminal.json('verify', summary.id)).toMatchObject({ verified: true });
});

test('serve exits with 1 if a run before the last failed', async () => {
  const terminal = new Terminal();
  const bounds = { 'timing.timeoutCount': { max: 0 } };
  const scenario = terminal.write('any.json', { delivery: 'lockstep', durationS: 0.5, expect: bounds });
  const args = ['serve', scenario, '--port', '0', '--json', '--store', terminal.store];
  const serving = promisify(execFile)(process.execPath, [join(import.meta.dirname, '..', 'main.ts'), ...args]);
  const ended = serving.catch((failure) => failure);
  onTestFinished(() => void serving.child.kill('SIGKILL'));
  const [said] = await once(serving.child.stderr!, 'data');
  const client = await Client.connect(/ws:\/\/127\.0\.0\.1:\d+/.exec(said)![0]);
  await client.call('/furrow/reset');
  client.drive(2);
  await client.step(30);
  await client.call('/furrow/reset');
  for (let cycle = 0; cycle < 6; cycle++) {
    client.drive(2);
    void client.step(10);
  }

  const { code, stdout, stderr } = await ended;
  expect([code, JSON.parse(stdout).passed]).toEqual([1, true]);
  expect(stderr).toMatch(/Run 1 of 2 \(\w+\) FAILED: timing.timeoutCount is 1/);
  expect((await terminal.json('list')).map(({ passed }) => passed)).toEqual([true, false]);
});
