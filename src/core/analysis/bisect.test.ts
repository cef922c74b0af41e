import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { bisect, defaultResolution, probeLimit } from './bisect.ts';

it('brackets any threshold between neighbours on the grid, within the stated number of runs', async () => {
  const property = fc.asyncProperty(fc.integer({ min: 3, max: 499 }), async (last) => {
    let probes = 0;
    const bracket = await bisect(3, 500, 1, async (value) => ++probes > 0 && value <= last);
    expect(bracket).toEqual({ passesAt: last, failsAt: last + 1 });
    expect(probes).toBeLessThanOrEqual(probeLimit(3, 500, 1));
  });
  await fc.assert(property, { seed: 1 });
});

it('finds a bound that fails at the low end, in round decimals', async () => {
  expect(await bisect(0, 1, 0.1, async (value) => value > 0.25)).toEqual({ passesAt: 0.3, failsAt: 0.2 });
});

it('never leaves a range whose ends are off the grid', async () => {
  expect(await bisect(0.5, 9.5, 1, async (value) => value < 0.7)).toEqual({ passesAt: 0.5, failsAt: 1 });
});

it('gives null for the side that does not exist', async () => {
  expect(await bisect(0, 10, 1, async () => true)).toEqual({ passesAt: 10, failsAt: null });
  expect(await bisect(0, 10, 1, async () => false)).toEqual({ passesAt: null, failsAt: 0 });
});

it('resolves a hundredth of the range or better', () => {
  expect([defaultResolution(0, 500), defaultResolution(0, 1), defaultResolution(0.1, 0.3)]).toEqual([1, 0.01, 0.001]);
});
