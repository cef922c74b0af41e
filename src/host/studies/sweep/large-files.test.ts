import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAxis } from '../../../core/analysis/sweep-plan.ts';
import { Message, MESSAGE_WIDTH, Stream } from '../../../core/link/message.ts';
import { temporaryFolder } from '../../files.fixture.ts';
import { tapeOf } from '../../logs/tape.ts';
import { setupFrom, temporaryStore } from '../../store/store.fixture.ts';
import { CHUNK_ROWS } from '../../store/table.ts';
import { runVariants } from './pool.ts';
import { saveSweep } from './saved-sweeps.ts';
import { checkShardFits, importShard, writeShard } from './shard-file.ts';
import { planSweep } from './sweep.ts';

/** Speed commands at 50 Hz. */
function* commands(blocks: number): Generator<Float64Array> {
  const rows = new Float64Array(CHUNK_ROWS * MESSAGE_WIDTH);
  for (let block = 0; block < blocks; block++) {
    for (let row = 0; row < CHUNK_ROWS; row++) {
      rows[row * MESSAGE_WIDTH + Message.madeS] = (block * CHUNK_ROWS + row) / 50;
      rows[row * MESSAGE_WIDTH + Message.streams] = Stream.ulc;
    }
    yield rows;
  }
}

async function sweepOfLog(blocks: number) {
  const setup = setupFrom({ durationS: 0.95, controller: { kind: 'log', file: 'a.mcap' } });
  const tape = tapeOf(commands(blocks));
  return saveSweep(temporaryStore(), await planSweep(async () => ({ setup, tape }), [parseAxis('seed=1')]));
}

test('a sweep of two million commands is saved, run from the disk by a worker, and passed on', async () => {
  const [saved, file] = [await sweepOfLog(1700), join(temporaryFolder(), 'a.json')];
  await runVariants(saved, [0], { workers: 1 });
  await writeShard(saved, [0], file);
  const received = importShard(temporaryStore, file);
  expect([received.id, received.load().bases[0].tape.count]).toEqual([saved.id, 2_040_000]);
  expect(received.result(0).timing.sent).toBe(48);
});

test.each([
  ['"count":2400', '"count":2401'],
  ['"base64":"A', '"base64":"B'],
])('a sweep file whose log has %s changed is refused', async (was, is) => {
  const file = join(temporaryFolder(), 'a.json');
  await writeShard(await sweepOfLog(2), [], file);
  writeFileSync(file, readFileSync(file, 'utf8').replace(was, is));
  expect(() => importShard(temporaryStore, file)).toThrow('sweep.bases.0');
});

test('files that are too large to keep, or to pass on, are refused before anything is run', async () => {
  const setup = { ...setupFrom({}), trace: new Float64Array(2 ** 23) };
  const plan = (files: string) => planSweep(async () => ({ setup, tape: null }), [parseAxis(`link.trace=${files}`)]);
  const five = await plan('a,b,c,d,e');
  await expect(plan('a,b,c,d,e,f')).rejects.toThrow(/more than 380 MB, which is the limit. Split/);
  expect(() => checkShardFits(five, 'a.json')).toThrow(/more than 256 MB, which is the limit/);
});
