import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Block, pack, type Column } from './packing.ts';
import { fromText, toText } from './serialize.ts';

function roundTrip(column: Column, firstRow = 0): number[] {
  const out = column.slice(firstRow).fill(7);
  new Block(pack([column.slice().reverse(), column])).unpack(1, firstRow, out);
  return [...out];
}

const awkward = fc.constantFrom(0, -0, NaN, Infinity, -Infinity, 2 ** 31, -(2 ** 31), 2 ** 31 - 1, 0.1);
const kinds = [fc.double(), fc.float(), fc.integer(), fc.nat(3), awkward, fc.constantFrom(0, -0)];

test('every column comes back to the bit, from any row on', async () => {
  const values = fc.oneof(...kinds.map((kind) => fc.array(kind, { minLength: 1, maxLength: 70, size: 'max' })));
  await fc.assert(
    fc.property(values, fc.constantFrom(Float32Array, Float64Array), fc.nat(), (numbers, Values, skip) => {
      const column = Values.from(numbers);
      expect(roundTrip(column, skip % column.length)).toEqual([...column].slice(skip % column.length));
    }),
    { seed: 1, numRuns: 600 },
  );
});

test('a constant takes 8 bytes, a counter about one for each 20 rows, and a smooth signal under half its size', () => {
  const sizeOf = (valueAt: (row: number) => number): number =>
    pack([Float32Array.from({ length: 1200 }, (_, row) => valueAt(row))]).length - 7;
  expect(sizeOf(() => 0.1)).toBe(8);
  expect(sizeOf((row) => row)).toBe(60 + 20);
  expect(sizeOf((row) => 3 + Math.sin(row / 300))).toBeLessThan(2400);
});

test('a block with any one byte changed, or cut short, is refused', () => {
  const bytes = Buffer.from(pack([Float32Array.of(1.5, 2.5, 4), Float32Array.of(1, 1, 1)]));
  for (let at = 0; at < bytes.length; at++) {
    const flipped = bytes.map((byte, index) => (index === at ? byte ^ 4 : byte));
    expect(() => new Block(flipped)).toThrow(RangeError);
    expect(() => new Block(bytes.subarray(0, at))).toThrow(RangeError);
  }
});

test('text keeps typed arrays and the numbers that JSON loses', () => {
  const value = { steering: -0, list: [NaN, -Infinity], grid: Float32Array.of(9, 1.5, NaN).subarray(1), name: '{"$' };
  expect(fromText(toText(value))).toEqual(value);
});
