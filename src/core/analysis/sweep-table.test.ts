import { expect, it } from 'vitest';
import type { Summary } from '../measure/summary.ts';
import { parseAxis, planAxes } from './sweep-plan.ts';
import { columnFormat, groupRows, plottedValue, rowOf, tableText, tabulate, type SweepRow } from './sweep-table.ts';
import { toMarkdown } from './wording.ts';

function summaryOf(timeoutCount: number, lowWater: number): Summary {
  const check = { key: 'timing.timeoutCount', value: timeoutCount, max: 0, passed: timeoutCount === 0 };
  return {
    status: 'finished',
    steps: 1,
    timing: { timeoutCount, lowWater, repeatedTicks: 4, fates: { applied: 1 } },
    checks: [check],
  } as Summary;
}

const axes = planAxes([parseAxis('cushion=1,2'), parseAxis('fixed=5')], 2, 1);
const results = [summaryOf(0, 1), summaryOf(3, 0), summaryOf(0, 2), summaryOf(0, 4)];
const rows = results.map((result, variant) => rowOf(axes, variant, result));

it('has a column only for what differs', () => {
  expect(tableText(tabulate(axes, rows, 'runs'))[0]).toEqual(['cushion', 'seed', 'Result', 'Timeouts', 'Low water']);
});

it('joins seeds by their mean or their worst, and opens the worst of them', () => {
  const mean = tabulate(axes, rows, 'mean');
  expect(tableText(mean).slice(1)).toEqual([
    ['1', '1 of 2 failed', '1.50', '0.50'],
    ['2', '2 passed', '0.00', '3.00'],
  ]);
  expect(mean.rows[0]).toMatchObject({ variant: 1, problem: 'timing.timeoutCount is 3, above 0.' });
  expect(tableText(tabulate(axes, rows, 'worst'))[1]).toEqual(['1', '1 of 2 failed', '3', '0']);
});

it.each([
  [
    [123.4, 56.13],
    ['123', '56'],
  ],
  [
    [49.79, 92],
    ['49.8', '92.0'],
  ],
  [
    [12, 0.05],
    ['12.00', '0.05'],
  ],
  [
    [8.0021, 8.0046],
    ['8.0021', '8.0046'],
  ],
  [
    [2, 1e-12],
    ['2.00000', '0.00000'],
  ],
])('writes the column %j as %j', (values, texts) => {
  const column = values.map((value): SweepRow => ({ ...rows[0], figures: { value } }));
  expect(column.map(columnFormat(column, { key: 'value', label: '', unit: '' }))).toEqual(texts);
});

it('gives every time in milliseconds', () => {
  const aged = [0.125, 0.25].map((maxCommandAgeS, variant) =>
    rowOf(axes, variant, { ...results[0], timing: { ...results[0].timing, maxCommandAgeS } }),
  );
  const [header, row] = tableText(tabulate(axes, aged, 'runs'));
  expect([header.at(-1), row.at(-1)]).toEqual(['Max command age (ms)', '125']);
});

it('keeps a variant that could not start as a failed row', () => {
  const table = tabulate(axes, [rowOf(axes, 0, { status: 'faulted', error: 'Too heavy.' }), rows[1]], 'runs');
  expect(tableText(table)[1]).toEqual(['1', '1', 'failed', '–']);
});

it('writes Markdown in which markup stays text', () => {
  expect(toMarkdown([['name'], ['<script>|a\nb']])).toBe(
    '| name           |\n| -------------- |\n| \\<script>\\|a b |',
  );
});

it('opens the run whose figure a cell shows', () => {
  const cell = (shown: string) => groupRows(rows, [], 'worst', shown)[0];
  expect([cell('timing.timeoutCount').variant, cell('timing.lowWater').variant]).toEqual([1, 1]);
  expect(groupRows(rows.slice(2).toReversed(), [], 'worst', 'timing.lowWater')[0].variant).toBe(2);
  // The mean of 1, 0, 2 and 4 is nearest to 2.
  expect(groupRows(rows, [], 'mean', 'timing.lowWater')[0].variant).toBe(2);
});

it('never plots a dead link as the run with the fewest timeouts', () => {
  const dead = rowOf(axes, 0, {
    ...results[0],
    timing: { ...results[0].timing, sent: 9, fates: { applied: 0 } },
  } as Summary);
  const [cell] = groupRows([dead, rows[1]], [], 'mean', 'timing.timeoutCount');
  expect(cell).toMatchObject({ variant: 0, failed: 2, problem: expect.stringContaining('No command') });
  expect(plottedValue(cell, { key: 'timing.timeoutCount', label: '', unit: '' })).toBeNull();
});
