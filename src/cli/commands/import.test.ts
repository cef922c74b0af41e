import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeDrive } from '../../host/measured/drive.fixture.ts';
import { Terminal } from '../program.fixture.ts';

test("a bag's folder is imported, and replayed from a moment", async () => {
  const terminal = new Terminal();
  const folder = join(terminal.folder, 'bag');
  mkdirSync(folder);
  await writeDrive(join(folder, 'bag_0.mcap'), { durationS: 2, overrideS: 1.5 });
  expect(await terminal.json('import', folder)).toMatchObject({
    source: 'log',
    disengagements: [{ timeS: 1.5, reason: 'SteerRptOverride' }],
    energy: { fuelJ: null },
  });
  expect(await terminal.furrow('verify', '1')).toMatchObject({ code: 2, stderr: expect.stringContaining('measured') });
  expect(await terminal.json('replay', '1', '--from', '1', '--to', '1.5')).toMatchObject({
    steps: 60,
    vehicle: { distanceM: expect.closeTo(1, 1) },
  });
});
