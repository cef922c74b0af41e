import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { z } from 'zod';
import { compareOptions, compareRuns, type Comparison } from './compare.ts';
import { recordingOf, rows } from './recording.fixture.ts';
import { PIECE_STEPS, type Recording } from './recording.ts';

function compare(baseline: Recording, run: Recording, options: z.input<typeof compareOptions> = {}): Comparison {
  return compareRuns(baseline, run, compareOptions.parse(options));
}

function verdictOf(baseline: number[], run: number[], tolerance = {}): string {
  return compare(recordingOf({ x: baseline }), recordingOf({ x: run }), { tolerances: { '*': tolerance } }).verdict;
}

describe('tolerances', () => {
  it('finds equal runs identical, with nothing to remark', () => {
    const run = recordingOf({ x: [1, 2, 3] });
    expect(compare(run, run)).toMatchObject({ verdict: 'identical', firstDivergence: null, notes: [] });
  });

  it('passes up to the absolute tolerance and no further', () => {
    expect(verdictOf([1, 2], [1, 2.5], { absolute: 0.5 })).toBe('within');
    expect(verdictOf([1, 2], [1, 2.5], { absolute: 0.499 })).toBe('outside');
  });

  it("takes the relative tolerance of the baseline's size, or the absolute one if that is wider", () => {
    expect(verdictOf([-8], [-10], { relative: 0.25 })).toBe('within');
    expect(verdictOf([-8], [-10], { relative: 0.24, absolute: 1 })).toBe('outside');
    expect(verdictOf([-8], [-10], { relative: 0.01, absolute: 2 })).toBe('within');
  });

  it('lets an edge come 12 steps late under 0.1 s, but not 13, even across two pieces', () => {
    const edgeAt = (edge: number): number[] => rows(PIECE_STEPS + 50, (step) => Number(step >= edge));
    expect(verdictOf(edgeAt(PIECE_STEPS - 5), edgeAt(PIECE_STEPS + 7), { timeS: 0.1 })).toBe('within');
    expect(verdictOf(edgeAt(PIECE_STEPS - 5), edgeAt(PIECE_STEPS + 8), { timeS: 0.1 })).toBe('outside');
  });

  it('does not let a time tolerance hide a spike that went missing or appeared', () => {
    expect(verdictOf([0, 0, 5, 0, 0], [0, 0, 0, 0, 0], { timeS: 1 })).toBe('outside');
    expect(verdictOf([0, 0, 0, 0, 0], [0, 0, 5, 0, 0], { timeS: 1 })).toBe('outside');
    expect(verdictOf([0, 0, 5, 0, 0], [0, 0, 0, 5, 0], { timeS: 1 })).toBe('within');
  });

  it('counts the same violations as a search of every window', async () => {
    const pairs = fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { minLength: 1, maxLength: 40 });
    const property = fc.property(pairs, fc.nat(6), fc.nat(2), (values, reach, absolute) => {
      const covers = (side: number, row: number, value: number): boolean => {
        const near = values.slice(Math.max(0, row - reach), row + reach + 1).map((pair) => pair[side]);
        return value >= Math.min(...near) - absolute && value <= Math.max(...near) + absolute;
      };
      const [baseline, run] = [0, 1].map((side) => recordingOf({ x: values.map((pair) => pair[side]) }));
      const [channel] = compare(baseline, run, { tolerances: { x: { absolute, timeS: reach / 120 } } }).channels;
      expect(channel.violatingSteps).toBe(
        values.filter(([a, b], row) => !covers(0, row, b) || !covers(1, row, a)).length,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('prefers the longest pattern, and keeps wildcard allowances from discrete states', () => {
    const channels = { 'a.gear': { aggregate: 'state' as const } };
    const baseline = recordingOf({ 'a.x': [0], 'a.y': [0], 'b.x': [0], 'a.gear': [0] }, { channels });
    const run = recordingOf({ 'a.x': [1], 'a.y': [1], 'b.x': [1], 'a.gear': [1] }, { channels });
    const tolerances = { 'a.y': { absolute: 0.5 }, 'a.*': { absolute: 1 }, '*': { absolute: 0.1 } };
    const passing = compare(baseline, run, { tolerances }).channels.filter(({ verdict }) => verdict === 'within');
    expect(passing.map(({ key }) => key)).toEqual(['a.x']);
  });
});

describe('the first divergence', () => {
  it('is the first difference, though the first violation comes later', () => {
    const baseline = recordingOf({ x: [0, 0, 0, 0], y: [0, 0, 0, 0] });
    const run = recordingOf({ x: [0, 0, 0, -3], y: [0, 0.25, 0, 0] });
    const result = compare(baseline, run, { tolerances: { '*': { absolute: 1 } } });
    expect(result.firstDivergence).toEqual({ step: 1, channel: 'y' });
    expect(result.firstViolation).toEqual({ step: 3, channel: 'x' });
    expect(result.channels[0]).toMatchObject({ key: 'x', maxDifference: -3, maxDifferenceStep: 3 });
  });

  it('names the channel that jumped before one that began to drift', () => {
    const baseline = recordingOf({ speed: [0, 0, 0], mass: [900, 900, 900] });
    const run = recordingOf({ speed: [0, 0.01, 1], mass: [900, 950, 950] });
    expect(compare(baseline, run).firstDivergence).toEqual({ step: 1, channel: 'mass' });
  });
});

it('ranks a channel of rounding noise last, and names neither it nor a running total first', () => {
  const channels = { fuel: { aggregate: 'total' as const } };
  const baseline = recordingOf({ noise: [0, 0, 0], fuel: [0, 0, 0], force: [0, 0, 10] }, { channels });
  const run = recordingOf({ noise: [0, 1e-9, 1e-9], fuel: [0, 5, 5], force: [0, 1, 12] }, { channels });
  const result = compare(baseline, run);
  expect(result.firstDivergence?.channel).toBe('force');
  expect(result.channels.at(-1)?.key).toBe('noise');
});

describe('what never passes silently', () => {
  const [short, long] = [recordingOf({ x: [1, 2] }), recordingOf({ x: [1, 2, 3] })];

  it('unequal lengths, in either order, unless only the overlap is asked for', () => {
    expect(compare(short, long).verdict).toBe('incomparable');
    expect(compare(long, short).notes[0]).toContain('2 steps in the baseline, 1 in the run');
    expect(compare(short, long, { overlapOnly: true })).toMatchObject({
      verdict: 'within',
      notes: [expect.any(String)],
    });
  });

  it('a missing channel', () => {
    const result = compare(recordingOf({ x: [1, 2], y: [0, 0] }), short);
    expect(result).toMatchObject({ verdict: 'incomparable', notes: ['Missing from the run: y.'] });
  });

  it('NaN or infinity, on one side or both', () => {
    expect(verdictOf([1, 2], [1, NaN], { absolute: 1e9, timeS: 1 })).toBe('outside');
    expect(verdictOf([1, Infinity], [1, 2], { relative: 1 })).toBe('outside');
    expect(verdictOf([1, NaN], [1, NaN])).toBe('incomparable');
  });

  it('different step sizes', () => {
    const fine = recordingOf({ x: [1, 2] }, { summary: { stepHz: 240 } });
    expect(compare(short, fine)).toMatchObject({ verdict: 'incomparable', notes: [expect.stringContaining('240 Hz')] });
  });

  it('an ignored channel that differs, or ignoring them all', () => {
    const [a, b] = [0, 1].map((y) => recordingOf({ x: [0], y: [y] }));
    expect(compare(a, b, { tolerances: { y: { ignore: true } } })).toMatchObject({ verdict: 'within' });
    expect(compare(a, b, { tolerances: { '*': { ignore: true } } }).verdict).toBe('incomparable');
  });
});

it('judges a wall-clock channel in modelled runs, and leaves it out beside a live one', () => {
  const channels = { wall: { wallClock: true as const } };
  const runOf = (wall: number, live: boolean): Recording => recordingOf({ x: [0], wall: [wall] }, { channels, live });
  expect(compare(runOf(1, false), runOf(2, false)).verdict).toBe('outside');
  expect(compare(runOf(1, false), runOf(2, true))).toMatchObject({ verdict: 'identical', firstDivergence: null });
});

describe('alignment', () => {
  const brakingAt = (step: number): Recording =>
    recordingOf({ x: rows(100, (row) => Math.max(0, row - step)) }, { events: [['brake', step]] });
  const alignment = { by: 'event', event: 'brake' } as const;

  it('by an event gives the offset, which only changes sign with the order', () => {
    const forward = compare(brakingAt(10), brakingAt(40), { alignment, overlapOnly: true });
    expect(forward).toMatchObject({ verdict: 'within', firstDivergence: null, overlap: { first: 0, last: 69 } });
    expect(forward.anchor?.offsetS).toBeCloseTo(0.25, 12);
    const backward = compare(brakingAt(40), brakingAt(10), { alignment, overlapOnly: true });
    expect(backward).toMatchObject({ verdict: 'within', overlap: { first: 30, last: 99 } });
    expect(backward.anchor?.offsetS).toBeCloseTo(-0.25, 12);
  });

  it('says which run lacks the event', () => {
    expect(compare(brakingAt(10), recordingOf({ x: [0] }), { alignment }).notes[0]).toMatch(
      /^The run has no "Brake onset"/,
    );
  });

  it('by time interpolates levels, holds states and sums counts', () => {
    const channels = { gear: { aggregate: 'state' as const }, skips: { aggregate: 'count' as const } };
    const slow = recordingOf(
      { x: [0, 3, 6], gear: [0, 1, 2], skips: [0, 1, 2] },
      { channels, summary: { stepHz: 100 } },
    );
    const fast = recordingOf(
      { x: [0, 2, 4, 6], gear: [0, 1, 7, 2], skips: [0, 1, 1, 1] },
      { channels, summary: { stepHz: 150 } },
    );
    expect(compare(slow, fast, { alignment: { by: 'time' } })).toMatchObject({
      verdict: 'within',
      firstDivergence: null,
    });
  });
});

it('names the channel that jumps and stays, not one that creeps apart or jumps back', () => {
  const still = [0, 0, 0, 0];
  const named = (run) => {
    const baseline = Object.fromEntries(Object.keys(run).map((key) => [key, still]));
    return compare(recordingOf(baseline), recordingOf(run)).firstDivergence;
  };
  const [creeps, fades, stays] = [
    [0, 0.001, 1, 9],
    [0, 2, 4, 0],
    [0, 2, 4, 2],
  ];
  expect(named({ creeps, fades })).toEqual({ step: 1, channel: 'fades' });
  expect(named({ creeps, fades, stays })).toEqual({ step: 1, channel: 'stays' });
});
