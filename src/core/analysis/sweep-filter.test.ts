import { expect, it } from 'vitest';
import { countVariants, parseAxis, valuesText, variantAt } from './sweep-plan.ts';
import { figuresNeeded, tableText, tabulate } from './sweep-table.ts';

const AXES = ['delivery=timed,per-frame', 'seed=1..3'].map(parseAxis);
const ERROR = { key: 'measures.error', label: 'error', unit: 'm' };
const RUNS = Array.from({ length: countVariants(AXES) }, (_, variant) => ({
  ...{ variant, varied: variantAt(AXES, variant), runs: 1, failed: Number(variant === 5), problem: null },
  ...{ spoilt: false, checked: true, metrics: [ERROR], figures: { [ERROR.key]: [1, 2, 6, 4, 4, null][variant] } },
}));

const kept = (grouping, where) => tabulate(AXES, RUNS, grouping, { where }).runs.map(({ variant }) => variant);

it('gives the mean and the sample deviation over seeds, but none where a seed lacks the figure', () => {
  // The squares about the mean of 3 are 4, 1 and 9, and the root of 14 / 2 is 2.65.
  const table = tabulate(AXES, RUNS, 'spread', { columns: [ERROR.key] });
  expect(
    tableText(table)
      .slice(1)
      .map((row) => row.slice(2)),
  ).toEqual([['3.0 ± 2.6'], [expect.not.stringMatching(/\d/)]]);
  expect(table.rows[0].spreads[ERROR.key]).toMatchObject({ least: 1, greatest: 6 });
});

it('filters by keys, words, figures and failures, and never splits the seeds of a row', () => {
  expect(kept('runs', 'measures.error > 3')).toEqual([2, 3, 4]);
  expect(kept('runs', 'delivery == "per-frame" && seed < 3')).toEqual([3, 4]);
  expect(kept('mean', 'delivery != timed')).toEqual([3, 4, 5]);
  expect(kept('mean', 'measures.error <= 3')).toEqual([0, 1, 2]);
  expect(kept('worst', 'failed')).toEqual([3, 4, 5]);
});

it('refuses a name that the sweep does not have', () => {
  expect(() => kept('mean', 'delivery == timd')).toThrow('Did you mean "timed"?');
  expect(() => kept('mean', 'seed == 1')).toThrow('a row for each run');
  expect(() => tabulate(AXES, RUNS, 'mean', { columns: ['eror'] })).toThrow('Did you mean "measures.error"?');
});

it('asks for the figures that a row does not have by itself', () => {
  expect(figuresNeeded({ columns: ['timing.timeoutCount'], where: 'vehicle.yM > 1' })).toEqual(['vehicle.yM']);
});

it.each([
  '1..6',
  '-0.3..0.3:0.1',
  '0, 20, 50, 60',
  '4, 3, 2, 1',
  'timed, "a,b", "1", "1..3", true, null',
  '[1,2], {"a":1}',
])('writes the values %s as they were typed', (text) => expect(valuesText(parseAxis(`key=${text}`))).toBe(text));
