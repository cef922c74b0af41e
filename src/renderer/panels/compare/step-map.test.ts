import { expect, test } from 'vitest';
import type { RunComparison } from '../../../protocol/compare.ts';
import { stepMapOf } from './step-map.ts';

const COMPARISONS = [
  {
    baseline: { id: 'baseline', stepHz: 120 },
    run: { id: 'fine', stepHz: 240 },
    anchor: { baselineStep: 100, runStep: 500 },
  } as RunComparison,
];

test('a second after the anchor is a second after it in both runs', () => {
  const steps = stepMapOf(COMPARISONS, 'fine');
  expect([steps.toRun(220), steps.toBaseline(740)]).toEqual([740, 220]);
});

test('the baseline maps to itself', () => {
  const steps = stepMapOf(COMPARISONS, 'baseline');
  expect([steps.toRun(220), steps.toBaseline(740)]).toEqual([220, 740]);
});
