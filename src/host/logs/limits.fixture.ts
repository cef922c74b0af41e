/** A small log past each limit that can be met at once. The tests read them, and the benchmark weighs the refusals. */
import { zstdCompressSync } from 'node:zlib';
import { McapRecordBuilder } from '@mcap/core';
import { LIMITS } from './limits.ts';

/** Zstd's frames can hold a run of one byte in four, up to 128 kB at a time, so no test has to hold what they unpack to. */
function zeros(size: number): Buffer {
  const block = (isLast: boolean): Buffer => Buffer.from([isLast ? 3 : 2, 0, 0x10, 0]);
  const count = Math.ceil(size / 2 ** 17);
  return Buffer.concat([
    Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58]),
    ...Array.from({ length: count }, (_, i) => block(i === count - 1)),
  ]);
}

function bag(write: (builder: McapRecordBuilder) => void): Uint8Array {
  const builder = new McapRecordBuilder();
  builder.writeMagic();
  write(builder);
  return builder.buffer;
}

function chunk(compression: string, size: number, records: Uint8Array): Uint8Array {
  const times = { messageStartTime: 0n, messageEndTime: 0n };
  return bag((builder) =>
    builder.writeChunk({ ...times, uncompressedSize: BigInt(size), uncompressedCrc: 0, compression, records }),
  );
}

function channels(count: number, topicOf: (id: number) => string, note = ''): Uint8Array {
  const builder = new McapRecordBuilder();
  for (let id = 0; id < count; id++) {
    builder.writeChannel({
      id,
      schemaId: 0,
      topic: topicOf(id),
      messageEncoding: 'cdr',
      metadata: new Map([['note', note]]),
    });
  }
  return chunk('zstd', builder.length, zstdCompressSync(builder.buffer));
}

const GOOD_ROWS = `time\n${'0.5\n0.6\n'.repeat(20_000)}`;

export const PAST_LIMITS: Record<string, { make: () => Uint8Array | string; refusal: RegExp }> = {
  'a zstd chunk of 400 MB': {
    make: () => chunk('zstd', 4e8, zeros(4e8)),
    refusal: /more than 64 MB, which is the limit/,
  },
  'a chunk that hides its 400 MB': { make: () => chunk('zstd', 1000, zeros(4e8)), refusal: /damaged/ },
  'an lz4 chunk of 400 MB': { make: () => chunk('lz4', 4e8, Buffer.alloc(20)), refusal: /more than 64 MB/ },
  'a file that unpacks to 2 GB': { make: () => zeros(2e9), refusal: /may unpack to 64 MB/ },
  'too many topics': { make: () => channels(LIMITS.streams + 1, String), refusal: /more than 5,000 streams/ },
  'too long a name': { make: () => channels(1, () => 'x'.repeat(1001)), refusal: /more than 1,000 characters/ },
  'too much metadata': { make: () => channels(33, String, 'x'.repeat(2 ** 20)), refusal: /more than 32 MB/ },
  'a first row without end': { make: () => '1'.repeat(LIMITS.rowBytes + 1), refusal: /row takes more than 4 MB/ },
  'a later row without end': {
    make: () => GOOD_ROWS + '1'.repeat(LIMITS.rowBytes + 2),
    refusal: /line 40002: A row takes/,
  },
  'too many columns': { make: () => `time${',x'.repeat(LIMITS.columns)}\n0,1\n`, refusal: /more than 50,000 columns/ },
  'a later row of commas': {
    make: () => `time,x\n${'0.5,1\n0.6,1\n'.repeat(20_000)}${','.repeat(2 ** 20)}`,
    refusal: /50,000 columns/,
  },
  "a field of Foxglove's that keeps changing": {
    make: () =>
      `receive time,topic,value\n${Array.from({ length: 250_002 }, (_, i) => `${i / 50},/vehicle/ulc/cmd.enable,${i % 2}\n`).join('')}`,
    refusal: /changes more than 250,000 times/,
  },
  'too many ids': {
    make: () => `time,can_id\n${Array.from({ length: LIMITS.streams + 1 }, (_, i) => `${i / 100},${i}\n`).join('')}`,
    refusal: /more than 5,000 streams/,
  },
};
