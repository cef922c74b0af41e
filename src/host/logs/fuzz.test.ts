/** Whatever a file holds, a reader gives sound figures or an InputError. FURROW_FUZZ=50 makes the run 50 times as long. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import lz4 from 'lz4js';
import { expect, test } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { saved, temporaryFolder } from '../files.fixture.ts';
import { db3, entry, mcap, slalom, readCommands } from './bags.fixture.ts';
import { inspectLog } from './inspect.ts';
import { loadLz4 } from './lz4.ts';

const unpackLz4 = await loadLz4();

const LENGTH = Number(process.env.FURROW_FUZZ ?? 1);
const RUNS = { seed: 4, numRuns: 60 * LENGTH };
const PATIENCE_MS = 30_000 * LENGTH;

async function expectSound(path: string): Promise<void> {
  const refused = (error: unknown): undefined => {
    if (!(error instanceof InputError)) throw error;
  };
  const inspection = await inspectLog(path).catch(refused);
  const figures = inspection?.streams.flatMap((stream) => [
    stream.rateHz,
    stream.maxGapMs,
    stream.timeoutCount,
    stream.firstS,
  ]);
  expect(figures?.filter((figure) => !(figure >= 0 && figure < Infinity)) ?? []).toEqual([]);
  expect((await readCommands(path, {}).catch(refused))?.messages.every(Number.isFinite) ?? true).toBe(true);
}

const ENTRIES = [...slalom().slice(0, 30), entry('/vehicle/dbw_enabled', 'std_msgs/msg/Bool', 100, { data: true })];

/** Without the CRC, a change reaches the records inside the chunk. */
async function uncheckedMcap(compression: string): Promise<Uint8Array> {
  const bytes = Buffer.from(await mcap(ENTRIES, compression, 2 ** 20));
  const chunkAt = 8 + 9 + bytes.readUInt32LE(9);
  return bytes.fill(0, chunkAt + 33, chunkAt + 37);
}

test.each([
  ['plain MCAP', () => uncheckedMcap('')],
  ['lz4 MCAP', () => uncheckedMcap('lz4')],
  ['zstd MCAP', () => mcap(ENTRIES, 'zstd')],
  ['db3', async () => readFileSync(db3(ENTRIES))],
])('%s, cut and changed', { timeout: PATIENCE_MS }, async (_name, make) => {
  const [bytes, folder] = [await make(), temporaryFolder()];
  const changes = fc.array(fc.tuple(fc.noBias(fc.nat(bytes.length - 1)), fc.nat(255)), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(changes, fc.option(fc.nat(bytes.length), { freq: 2 }), async (list, cut) => {
      const changed = Uint8Array.from(bytes.subarray(0, cut ?? bytes.length));
      for (const [at, value] of list) changed[at] = value;
      await expectSound(saved('bag', changed, folder));
    }),
    RUNS,
  );
});

const TEXTS = [
  'time,speed,gear,dbw_enabled\n0,1,L,1\n0.02,2,,0\n0.04,2,,1\n',
  'time,topic,cmd,cmd_type\n0,/v/ulc/cmd,1,1\n0.02,/v/gear/cmd,5,\n0.04,/v/enable,,\n',
  '__time,/r/ulc/cmd/cmd,/r/ulc/cmd/header/stamp,/r/system/report/state/value\n0,1,5,2\n0.2,1,5.02,0\n',
  'elapsed time,receive time,header.stamp,topic,value\n0,1.5,,/v/ulc/cmd.cmd,2\n0,1.5,,/v/ulc/cmd.enable,true\n',
  '7,20000000,,2.0,0.0,0.0,0.0,0.0,1,True,False,False,False,False\n7,40000000,,2.0,0.0,0.0,0.0,0.0,1,True,False,False,False,False\n',
  '(1.50) can0 210#AA\n(1.52) can1 100#\n',
  'Date;steering [°]\n01/02/2026 23:59:59,5;1,5\n01/02/2026 23:59:59,7;30\n',
  'date,time,throttle,enable,note\n-,-,%,-,-\n2026-03-04,23:59:59.9,5%,1,"a\nb"\ndate,time,throttle,enable,note\n2026-03-05,00:00:00.1,6%,,\n',
  'UTC time,speed_km_h,lat,NS\n101159.98,7,41.9,S\n101159.99,7,41.9,S\n',
  'relative_file_paths:\n  - a.db3\n',
];
const PIECES =
  'time speed topic id , , ; \n \n \t " 0 1 .5 e999 e18 - NaN 12:00 2026-01-01T # constructor __proto__ / . [ & *'.split(
    ' ',
  );

test('text of each layout, with pieces put in and taken out', { timeout: PATIENCE_MS }, async () => {
  const folder = temporaryFolder();
  db3(ENTRIES, join(folder, 'a.db3'));
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(999)), fc.nat(6), fc.constantFrom('', ' ', ...PIECES)), {
    maxLength: 6,
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...TEXTS), edits, async (sound, list) => {
      const text = list.reduce(
        (before, [at, cut, piece]) => [...before].toSpliced(at % (before.length + 1), cut, piece).join(''),
        sound,
      );
      await expectSound(saved(sound.includes('.db3') ? 'metadata.yaml' : 'log.csv', text, folder));
    }),
    { ...RUNS, numRuns: 5 * RUNS.numRuns },
  );
});

test('lz4 gives back what another library packed', { timeout: PATIENCE_MS }, () => {
  const runs = fc.array(fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 30 }), fc.nat(600)), { minLength: 1 });
  fc.assert(
    fc.property(runs, (list) => {
      const bytes = Buffer.concat(list.map(([pattern, length]) => Buffer.alloc(length, pattern)));
      expect(bytes.equals(unpackLz4(lz4.compress(bytes), bytes.length))).toBe(true);
    }),
    RUNS,
  );
});
