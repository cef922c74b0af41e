import { expect, it } from 'vitest';
import { parseAxis, parseInterval, parseShard, planAxes, variantAt, variantsOf } from './sweep-plan.ts';

it.each([
  ['k=0, 20,40', [0, 20, 40]],
  ['k=timed,per-frame,true', ['timed', 'per-frame', true]],
  ['k=1..3,10,3', [1, 2, 3, 10]],
  ['k=-0.3..0.3:0.1', [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]],
  ['k=[],[{"atS":1,"ms":90}],"a,b"', [[], [{ atS: 1, ms: 90 }], 'a,b']],
  ['k=../a.asc', ['../a.asc']],
])('reads %s', (text, values) => {
  expect(parseAxis(text)).toEqual({ key: 'k', values });
});

it.each([
  ['link.delayMs', 'needs a key and its values'],
  ['k=1,,2', 'A value is missing'],
  ['k=5..1', 'runs upwards'],
  ['k=0..0.5', '0..0.5:STEP'],
  ['k=0..1e12', 'at most 20000'],
])('refuses %s', (text, remedy) => {
  expect(() => parseAxis(text)).toThrow(remedy);
});

it('reads an interval, and refuses one that is backwards or a list', () => {
  expect(parseInterval('link.outages[0].ms=0..1.5e2')).toEqual({ key: 'link.outages[0].ms', low: 0, high: 150 });
  expect(() => parseInterval('k=5..5')).toThrow('the lower first');
  expect(() => parseInterval('k=1,2')).toThrow('not a range');
});

it('numbers variants with the seed changing fastest', () => {
  const axes = planAxes([parseAxis('a=1,2'), parseAxis('b=x,y,z')], 2, 7);
  expect([0, 1, 2, 11].map((variant) => variantAt(axes, variant))).toEqual([
    { a: 1, b: 'x', seed: 7 },
    { a: 1, b: 'x', seed: 8 },
    { a: 1, b: 'y', seed: 7 },
    { a: 2, b: 'z', seed: 8 },
  ]);
});

it('holds 20,000 variants and no more, each key once', () => {
  expect(planAxes([parseAxis('a=1..200')], 100, 1)).toHaveLength(2);
  expect(() => planAxes([parseAxis('a=1..200')], 101, 1)).toThrow('20200 variants');
  expect(() => planAxes([parseAxis('seed=1,2')], 2, 1)).toThrow('varied twice');
});

it('deals each variant to exactly one shard', () => {
  const shards = ['1/3', '2/3', '3/3'].map((text) => variantsOf([parseAxis('a=1..7')], parseShard(text)));
  expect(shards).toEqual([
    [0, 3, 6],
    [1, 4],
    [2, 5],
  ]);
  for (const text of ['0/3', '4/3', 'half']) expect(() => parseShard(text)).toThrow('from 1 to n');
});

it('shows how to write a range that was given with a dash, and takes an exponent for none', () => {
  expect(() => parseAxis('buffer.cushion=1-6')).toThrow('as in 1..6.');
  expect(parseAxis('link.loss=1e-3').values).toEqual([0.001]);
});
