import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ownStyle, stylesTogether } from './line-style.ts';

const run = fc.record({ colour: fc.integer({ min: 0, max: 7 }), number: fc.integer({ min: 1, max: 200 }) });
const allDiffer = (values: readonly unknown[]): boolean =>
  new Set(values.map((value) => JSON.stringify(value))).size === values.length;

test('up to eight runs never differ by colour alone', async () => {
  const property = fc.property(fc.array(run, { maxLength: 8 }), (runs) =>
    allDiffer(stylesTogether(runs).map(({ dash }) => dash)),
  );
  await fc.assert(property, { seed: 1 });
});

test('up to eight runs never share a colour', async () => {
  const property = fc.property(fc.array(run, { maxLength: 8 }), (runs) =>
    allDiffer(stylesTogether(runs).map(({ color }) => color)),
  );
  await fc.assert(property, { seed: 1 });
});

test('more runs than there are dashes still all look different', () => {
  // Numbers seven apart have the same dashes of their own.
  const runs = Array.from({ length: 40 }, (_, index) => ({ colour: index % 8, number: 7 * index }));
  expect(allDiffer(stylesTogether(runs))).toBe(true);
});

test('only the later of two runs with the same dashes gives way', () => {
  const runs = [20, 1, 8, 7].map((number, colour) => ({ colour, number }));
  const [active, first, clashing, bystander] = stylesTogether(runs);
  expect(active.dash).toEqual([]);
  expect([first, bystander]).toEqual([ownStyle(runs[1]), ownStyle(runs[3])]);
  expect(clashing.color).toBe(ownStyle(runs[2]).color);
  expect(clashing.dash).not.toEqual(first.dash);
});
