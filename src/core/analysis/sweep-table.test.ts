import { expect, it } from 'vitest';
import type { Summary } from '../simulation/summary.ts';
import { parseAxis, planAxes } from './sweep-plan.ts';
import { rowOf, tableText, tabulate } from './sweep-table.ts';
import { toMarkdown } from './wording.ts';

function summaryOf(timeoutCount: number, lowWater: number): Summary {
  const check = { key: 'timing.timeoutCount', value: timeoutCount, max: 0, passed: timeoutCount === 0 };
  return {
    status: 'finished',
    steps: 1,
    timing: { timeoutCount, lowWater, repeatedTicks: 4 },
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
    ['1', '1 of 2 failed', '1.5', '0.5'],
    ['2', '2 passed', '0', '3'],
  ]);
  expect(mean.rows[0]).toMatchObject({ variant: 1, problem: 'timing.timeoutCount is 3, above 0.' });
  expect(tableText(tabulate(axes, rows, 'worst'))[1]).toEqual(['1', '1 of 2 failed', '3', '0']);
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
