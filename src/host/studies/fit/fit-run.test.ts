import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_PARAMETER_VALUES, readPolarisFile } from '../../../core/vehicle/parameters.ts';
import { temporaryFolder } from '../../files.fixture.ts';
import { writeDrive } from '../../measured/drive.fixture.ts';
import { importLog } from '../../measured/import.ts';
import { temporaryStore } from '../../store/store.fixture.ts';
import { fitRun } from './fit-run.ts';

test('the fitted file leaves alone what the log did not determine', async () => {
  const store = temporaryStore();
  const path = await writeDrive(join(temporaryFolder(), 'a.mcap'), { durationS: 13.1 });
  const { runId } = await importLog(store, { path });
  // A yaw rate at one speed shows only the product of the two.
  const { parameters, file } = (await fitRun(store.run(runId), { vary: ['steering.ratio', 'chassis.wheelbase_m'] }))!;
  for (const { determined, value, before } of Object.values(parameters))
    expect([determined, value === before]).toEqual([false, false]);
  // The log reports its sync mode, which is kept as given.
  expect(readPolarisFile(file).values).toEqual({ ...DEFAULT_PARAMETER_VALUES, 'dbw.system_sync_mode': 2 });
});
