import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { saved, temporaryFolder } from './files.fixture.ts';
import { decodeText, readTextFile, streamTextFile } from './text.ts';

test('text survives every Unicode encoding, with or without a mark', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 8 }), fc.constantFrom('', '\ufeff'), (name, mark) => {
      const text = `{ "name": "${name}", "durationS": 20, "delivery": "timed" }`;
      const utf16 = (): Buffer => Buffer.from(mark + text, 'utf16le');
      for (const bytes of [Buffer.from(mark + text), utf16(), utf16().swap16()]) expect(decodeText(bytes)).toBe(text);
    }),
    { seed: 1 },
  );
});

test('what is not UTF-8 is Windows-1252', () => {
  expect(decodeText(Uint8Array.of(0x39, 0x30, 0xb0, 0x20, 0x80))).toBe('90° €');
});

test('a character that spans two pieces of a stream stays whole', async () => {
  const text = `x${'€'.repeat(30_000)}`;
  expect((await Array.fromAsync(streamTextFile(saved('long.txt', text)))).join('')).toBe(text);
});

test('a file that cannot be used is refused with the remedy', () => {
  expect(() => readTextFile(`${temporaryFolder()}/none.json`)).toThrow(/none\.json: There is no such file/);
  expect(() => readTextFile(temporaryFolder())).toThrow('This is a folder');
  expect(() => readTextFile(saved('big.json', '{   }'), { maxBytes: 4 })).toThrow('the limit is');
});
