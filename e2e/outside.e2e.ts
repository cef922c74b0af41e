import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { expect, test } from './harness.ts';

test('an outside controller drives from the Connection panel, and its mistakes are named', async ({ furrow }) => {
  const page = await furrow.launch(furrow.write('field.json', { durationS: 0.1 }));
  await expect(page.getByTestId('position')).toContainText('12');
  await page.getByRole('tab', { name: 'Connection' }).click();
  await page.getByLabel('Port', { exact: true }).fill('0');
  await page.getByRole('button', { name: 'Start live run' }).click();
  const address = await page.getByText(/^ws:\/\/127\.0\.0\.1:\d+$/).innerText();

  const controller = spawn(process.execPath, [join(PACKAGE_ROOT, 'examples', 'realtime.ts'), address]);
  const exited = once(controller, 'exit');
  await expect(page.getByRole('row', { name: /ulc\/cmd 3 m\/s/ })).toContainText('Hz');
  await expect(page.getByText('Drive-by-wire enabled')).toBeVisible();
  await page.getByRole('button', { name: 'Disable', exact: true }).click();
  await expect(page.getByText('Drive-by-wire disabled')).toBeVisible();
  await page.getByRole('button', { name: 'Enable', exact: true }).click();
  await expect(page.getByText('Drive-by-wire enabled')).toBeVisible();

  const other = new WebSocket(address);
  await once(other, 'open');
  const send = (operation: object): void => other.send(JSON.stringify(operation));
  for (let i = 0; i < 20; i++)
    send({ op: 'publish', topic: '/vehicle/throttle/cmd', msg: { cmd: 0.2, cmd_type: 14, enable: true } });
  send({ op: 'publish', topic: '/vehicle/steering_cmd' });
  await expect(page.getByText(/Percent runs from 0 to 100/)).toBeVisible();
  await expect(page.getByText(/Malformed messages: 1/)).toBeVisible();
  await furrow.screenshots('connection');

  const { runId } = await furrow.call('session.status', {});
  send({ op: 'call_service', service: '/furrow/reset' });
  await expect(page.getByText(/Malformed messages/)).toBeHidden();
  await expect(page.getByRole('row', { name: /ulc\/cmd 3 m\/s/ })).toBeVisible();
  await page.getByRole('button', { name: 'End the run and close the connection' }).click();
  await expect(page.getByText('No controller can connect yet')).toBeVisible();
  await exited;
  expect(JSON.parse((await furrow.cli('verify', runId!, '--json')).stdout).verified).toBe(true);
});

test('Connection says when the controller has gone, and a branch warns that it ends the run', async ({ furrow }) => {
  const page = await furrow.launch(furrow.write('field.json', { durationS: 0.1 }));
  await expect(page.getByTestId('position')).toContainText('12');
  await page.getByRole('tab', { name: 'Connection' }).click();
  await page.getByLabel('Port', { exact: true }).fill('0');
  await page.getByRole('button', { name: 'Start live run' }).click();
  const controller = new WebSocket(await page.getByText(/^ws:\/\/127\.0\.0\.1:\d+$/).innerText());
  await once(controller, 'open');
  controller.send(JSON.stringify({ op: 'publish', topic: '/vehicle/ulc/cmd', msg: { cmd: 1, cmd_type: 1 } }));
  controller.close();
  await expect(page.getByText('The controller has gone. Commands')).toBeVisible();
  await expect(page.getByRole('button', { name: /The controller has gone$/ })).toBeVisible();
  await furrow.screenshots('controller-gone');

  await furrow.menu('run.branch');
  await expect(page.getByRole('dialog')).toContainText('Branching ends the live run');
  await expect(page.getByRole('radio', { name: /Controller reacts/ })).toHaveCount(0);
  await furrow.screenshots('branch-live');
});

test('a dropped CSV file is asked about, inspected and replayed', async ({ furrow }) => {
  const page = await furrow.launch(furrow.write('field.json', { durationS: 0.1 }));
  await expect(page.getByTestId('position')).toContainText('12');
  const rows = Array.from({ length: 100 }, (_, i) => `${20 * i + (i % 3) + (i > 50 ? 180 : 0)};0,${i % 10};2`);
  await furrow.drop(furrow.write('drive.csv', ['Field test', 'Time;Steering;Speed', ...rows].join('\r\n')));
  await expect(page.getByText(/The column "Time" names no unit/)).toBeVisible();
  await page.getByRole('button', { name: 'Milliseconds' }).click();
  await expect(page.getByRole('row', { name: /steering\/cmd/ })).toContainText('198 ms');
  await expect(page.getByRole('table', { name: 'Timeouts' })).toContainText('1.002 s');
  await expect(page.getByRole('group', { name: 'Findings' })).toContainText('time, in milliseconds');

  await page.getByRole('button', { name: 'Replay commands' }).click();
  await expect(page.getByRole('button', { name: 'Radians' })).toBeVisible();
  await furrow.screenshots('log');
  await page.getByRole('button', { name: 'Radians' }).click();
  await expect
    .poll(async () => (await furrow.call('library.list', {}))[0].summary)
    .toMatchObject({ name: 'drive', status: 'finished', timing: { timeoutCount: 1 } });
});

test("a log of several vehicles' rows is asked about, and a driver's takeover is told", async ({ furrow }) => {
  const page = await furrow.launch(furrow.write('field.json', { durationS: 0.1 }));
  await expect(page.getByTestId('position')).toContainText('12');
  const mixed = Array.from({ length: 100 }, (_, i) => `${i / 100},${i % 2 ? 'north' : 'south'},2`);
  await furrow.drop(furrow.write('two.csv', ['time,vehicle,speed', ...mixed].join('\n')));
  await page.getByRole('button', { name: 'vehicle', exact: true }).click();
  await expect(page.getByRole('row', { name: /north\/ulc\/cmd/ })).toContainText('50');

  const headings = '__time,/r/ulc/cmd/cmd,/r/dbw_enabled/data,/r/steering/report/override_active';
  const rows = Array.from({ length: 150 }, (_, i) => `${i / 50},${i < 50 ? 2 : ''},${i < 100 ? '1,0' : '0,1'}`);
  await furrow.drop(furrow.write('field.csv', [headings, ...rows].join('\n')));
  await expect(page.getByText('Disengaged at 2.00 s. The driver took the wheel.')).toBeVisible();
  await expect(page.getByText(/It stops for good at 0.98 s/)).toBeVisible();
  await furrow.screenshots('takeover');
});
