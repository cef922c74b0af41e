import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../files.fixture.ts';
import { temporaryStore } from '../../store/store.fixture.ts';
import { openVariant } from './open.ts';
import { runVariants } from './pool.ts';
import { importShard, writeShard } from './shard-file.ts';

test('a sweep file of release 0.1.0 opens whole, can be passed on, and its variants run as they did', async () => {
  const [store, other] = [temporaryStore(), temporaryStore()];
  const saved = importShard(() => store, join(import.meta.dirname, 'fixtures', 'sweep-1.json'));
  expect([0, 1].map((variant) => saved.result(variant).timing.timeoutCount)).toEqual([0, 1]);

  const copy = join(temporaryFolder(), 'copy.json');
  await writeShard(saved, [0, 1], copy);
  expect(importShard(() => other, copy).id).toBe(saved.id);

  await openVariant(store, { sweepId: saved.id, variant: 1 });
  const { modelVersion, vehicle } = store.run('1').summary();
  expect({ modelVersion, vehicle }).toEqual({ modelVersion: 1, vehicle: saved.result(1).vehicle });
});

test('half of it is resumed by model 1, to the result that the release came to', async () => {
  const [store, other] = [temporaryStore(), temporaryStore()];
  const whole = importShard(() => store, join(import.meta.dirname, 'fixtures', 'sweep-1.json'));
  const file = join(temporaryFolder(), 'half.json');
  await writeShard(whole, [0], file);

  const half = importShard(() => other, file);
  expect(half.missing([0, 1])).toEqual([1]);
  await runVariants(half, [0, 1], { workers: 1 });
  expect(half.result(1)).toMatchObject({ modelVersion: 1, vehicle: whole.result(1).vehicle });
});

test('one that carries a log, as unpacked rows, keeps its id and runs as it did', async () => {
  const [store, other] = [temporaryStore(), temporaryStore()];
  const whole = importShard(() => store, join(import.meta.dirname, 'fixtures', 'sweep-1-log.json'));
  const file = join(temporaryFolder(), 'none.json');
  await writeShard(whole, [], file);

  const again = importShard(() => other, file);
  await runVariants(again, [1], { workers: 1 });
  expect(again.id).toBe(whole.id);
  expect(again.result(1)).toMatchObject({ vehicle: whole.result(1).vehicle, timing: { timeoutCount: 1 } });
});
