/** An export is whole or absent. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXPORT_FORMATS } from '../../protocol/library.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { runOfSamples, saveRun, temporaryStore } from '../store/store.fixture.ts';
import { writeWhole } from '../write-whole.ts';
import { exportRun } from './export.ts';

test.each(EXPORT_FORMATS)(
  'a run that is deleted during its export as %s gives an error, and no file',
  async (format) => {
    const [store, folder] = [temporaryStore(), temporaryFolder()];
    // CSV reads many chunks at once, so it needs a longer run to be half-way.
    const run = await (format === 'csv'
      ? runOfSamples(store, new Float32Array(50_000))
      : saveRun(store, { durationS: 11 }));
    const onProgress = (): void => void store.discard(store.list().map(({ id }) => id));
    const exporting = exportRun(run, { format, path: join(folder, 'out') }, { onProgress });
    await expect(exporting).rejects.toThrow('Run #1 was deleted while it was being read');
    expect(readdirSync(folder)).toEqual([]);
  },
);

test("the next try clears a killed process's partial file, and leaves a living one's", async () => {
  const folder = temporaryFolder();
  const [dead, alive] = [spawnSync(process.execPath, ['--version']).pid, process.ppid].map(
    (pid) => `out.${pid}.partial`,
  );
  for (const name of [dead, alive]) writeFileSync(join(folder, name), 'half');
  await writeWhole(join(folder, 'out'), async (file) => writeFileSync(file, 'whole'));
  expect([readdirSync(folder).sort(), readFileSync(join(folder, 'out'), 'utf8')]).toEqual([['out', alive], 'whole']);
});

test('a process that is killed, with its whole group, before its file is in place leaves nothing', async () => {
  const folder = temporaryFolder();
  const script = `
    import fs from 'node:fs/promises';
    import { syncBuiltinESMExports } from 'node:module';
    fs.rename = () => process.kill(-process.pid, 'SIGKILL');
    syncBuiltinESMExports();
    const { writeWhole } = await import('${new URL('../write-whole.ts', import.meta.url)}');
    await writeWhole('-a "name"', (file) => fs.writeFile(file, 'whole'));`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: folder, detached: true });
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  await expect.poll(() => readdirSync(folder), { timeout: 30_000 }).toEqual([]);
});
