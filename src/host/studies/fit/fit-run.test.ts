import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_PARAMETER_VALUES, readPolarisFile } from '../../../core/vehicle/parameters.ts';
import { temporaryFolder } from '../../files.fixture.ts';
import { writeDrive } from '../../measured/drive.fixture.ts';
import { importLog } from '../../measured/import.ts';
import { temporaryStore } from '../../store/store.fixture.ts';
import { fitRun } from './fit-run.ts';

test('the fitted file changes only what the log determined', async () => {
  const store = temporaryStore();
  const path = await writeDrive(join(temporaryFolder(), 'a.mcap'), { durationS: 13.1 });
  const { runId } = await importLog(store, { path });
  // A yaw rate shows only the product of the two. The wheelbase is the less certain for its range.
  const vary = ['steering.ratio', 'chassis.wheelbase_m'];
  const { parameters, file } = (await fitRun(store.run(runId), { vary }))!;
  const [ratio, wheelbase] = vary.map((key) => parameters[key]);
  expect([ratio.determined, wheelbase.determined, wheelbase.value === wheelbase.before]).toEqual([true, false, false]);
  expect(readPolarisFile(file).values).toEqual({
    ...DEFAULT_PARAMETER_VALUES,
    'steering.ratio': expect.closeTo(ratio.value, 3),
  });
});
