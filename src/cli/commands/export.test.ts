import { join } from 'node:path';
import { expect, test } from 'vitest';
import { damagePage } from '../../host/store/damage.fixture.ts';
import { Terminal } from '../program.fixture.ts';

test("a bag on the real vehicle's topics comes with a warning, and one in another namespace does not", async () => {
  const terminal = new Terminal();
  await terminal.json('run', terminal.write('a.json', { durationS: 0.2 }));
  const exporting = ['export', '1', '--out', join(terminal.folder, 'a.mcap')];
  expect((await terminal.furrow(...exporting)).stderr).toMatch(/could move it.*--namespace/);
  expect(await terminal.furrow(...exporting, '--namespace', '/sim')).toMatchObject({ code: 0, stderr: '' });
});

test('a damaged run can be salvaged or deleted, and each says what it could not do', async () => {
  const terminal = new Terminal();
  await terminal.json('run', terminal.write('a.json', { durationS: 1 }));
  damagePage(terminal.store, 'chunks', 0);
  expect(await terminal.furrow('salvage', '--out', join(terminal.folder, 'new.db'))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"furrow continue 1"'),
  });
  expect(await terminal.furrow('delete', '1')).toEqual({
    code: 0,
    stdout: 'Deleted 1 run.\n',
    stderr: expect.stringContaining('not all the space went back'),
  });
});
