import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Terminal } from '../program.fixture.ts';

test('runs go to the bin, come back from it, outlast a salvage, and free their space when it is emptied', async () => {
  const terminal = new Terminal();
  const scenario = terminal.write('s.json', { durationS: 10 });
  const [first, second] = [await terminal.json('run', scenario), await terminal.json('run', scenario)];
  expect(await terminal.json('delete', '--bin', '1', '2')).toEqual({ deleted: [first.id, second.id] });
  expect(await terminal.json('list')).toEqual([]);
  expect((await terminal.furrow('show', '1')).stderr).toContain('"furrow bin --restore 1" brings it back');
  expect(await terminal.json('bin', '--restore', '1')).toEqual({ restored: [first.id] });
  expect(await terminal.json('show', '1')).toEqual(first);

  const bin = await terminal.json('bin');
  expect(bin).toMatchObject([{ id: second.id, number: 2 }]);
  const salvaged = join(terminal.folder, 'salvaged.db');
  await terminal.furrow('salvage', '--out', salvaged);
  expect(await terminal.json('bin', '--store', salvaged)).toMatchObject([
    { id: second.id, deletedAt: bin[0].deletedAt },
  ]);

  for (const args of [['--empty', '1'], ['2'], ['--empty', '--restore']]) {
    expect((await terminal.furrow('bin', ...args)).code).toBe(2);
  }
  const bytes = statSync(terminal.store).size;
  expect(await terminal.json('bin', '--empty')).toEqual({ deleted: [second.id] });
  expect(bytes - statSync(terminal.store).size).toBeGreaterThan(0.8 * bin[0].bytes);
  expect((await terminal.furrow('bin')).stdout).toBe('The bin is empty.\n');
});

test('importing a bundle again says what it did, and makes a second run only when asked', async () => {
  const [sender, receiver] = [new Terminal(), new Terminal()];
  const summary = await sender.json('run', sender.write('s.json', { durationS: 0.1 }));
  const bundle = join(sender.folder, 's.furrow');
  await sender.furrow('export', '1', '--out', bundle);
  await receiver.furrow('import', bundle);
  await sender.furrow('label', '1', '--notes', 'See the start');
  await sender.furrow('export', '1', '--out', bundle);

  const { stdout, stderr } = await receiver.furrow('import', bundle, '--json');
  expect(stderr).toBe('Run #1 was here already. It gained new notes.\n');
  expect(JSON.parse(stdout)).toEqual(summary);
  expect(await receiver.json('list', 'start')).toHaveLength(1);
  await receiver.furrow('import', bundle, '--copy');
  expect(await receiver.json('list')).toHaveLength(2);
});
