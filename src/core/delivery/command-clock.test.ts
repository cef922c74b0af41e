import { describe, expect, it } from 'vitest';
import { APPLY_AT_NEXT_STEP, CommandClock } from './command-clock.ts';
import { TimedCommands } from './timed-commands.ts';

function clockReadAt(wallS, simS = 2, frameSimS = 0.1, nextStep = false) {
  const clock = new CommandClock();
  clock.beginRead(10, 0, 0, false);
  clock.beginRead(wallS, simS, frameSimS, nextStep);
  return clock;
}

function stepsTaking(timesS) {
  const queue = new TimedCommands();
  timesS.forEach((atS) => queue.push(atS, true));
  return Array.from({ length: 20 }, (_, i) => 240 + i).filter((step) => queue.take(step / 120));
}

describe('CommandClock', () => {
  it('maps a frame that is kept up with one to one', () => {
    const clock = clockReadAt(10.1);
    expect(clock.applyAt(10.025)).toBeCloseTo(2.025, 12);
    const timesS = [10.005, 10.025, 10.045, 10.065, 10.085].map((arrivalS) => clock.applyAt(arrivalS));
    expect(stepsTaking(timesS)).toEqual([241, 243, 246, 248, 250]);
  });

  it('squeezes a clamped frame', () => {
    const clock = clockReadAt(10.4);
    expect(clock.applyAt(10.39)).toBeCloseTo(2.0975, 12);
    expect(stepsTaking([clock.applyAt(10.1), clock.applyAt(10.39)])).toEqual([243, 252]);
  });

  it('clamps an arrival outside the interval', () => {
    expect([9, 11].map((arrivalS) => clockReadAt(10.1).applyAt(arrivalS))).toEqual([2, 2.1]);
  });

  it('says the next step at the first read, in lockstep, with no interval, and after a reset', () => {
    const first = new CommandClock();
    first.beginRead(10, 2, 0.1, false);
    const reset = clockReadAt(10.1);
    reset.reset();
    reset.beginRead(10.2, 0, 0.1, false);
    for (const clock of [first, clockReadAt(10.1, 2, 0.1, true), clockReadAt(10), reset]) {
      expect(clock.applyAt(10)).toBe(APPLY_AT_NEXT_STEP);
    }
  });

  it('lands every message of a pause on one entry', () => {
    const clock = clockReadAt(10.1);
    const queue = new TimedCommands();
    for (const read of [1, 2, 3, 4, 5]) {
      clock.beginRead(11 + read, 3, 0, false);
      queue.push(clock.applyAt(10.5 + read), read);
    }
    expect([queue.num(), queue.take(3)]).toEqual([1, 5]);
  });
});

describe('TimedCommands', () => {
  it('lets an earlier entry take over the last, and takes within the tolerance', () => {
    const queue = new TimedCommands();
    queue.push(1, 'a');
    queue.push(1.02, 'b');
    queue.push(1.01, 'c');
    expect(queue.num()).toBe(2);
    expect([0.997, 0.999, 1.017, 1.019].map((startS) => queue.take(startS))).toEqual([undefined, 'a', undefined, 'c']);
  });

  it('gives the newest of all that is due, and nothing once cleared', () => {
    const queue = new TimedCommands();
    [1, 2, 3].forEach((atS) => queue.push(atS, atS));
    expect([queue.take(2), queue.num()]).toEqual([2, 1]);
    queue.clear();
    expect(queue.take(9)).toBeUndefined();
  });
});

it('replaces a state with a later one that is pushed for the same step', () => {
  // With the tolerance, the step that starts at 25 ms takes what is due after 18.7 ms and up to 27 ms.
  const queue = new TimedCommands();
  for (const [atS, value] of [
    [0.019, 'a'],
    [0.026, 'b'],
    [0.028, 'c'],
  ])
    queue.push(atS, value);
  expect([queue.num(), queue.entries().map(([, value]) => value)]).toEqual([2, ['b', 'c']]);
  expect([2, 3, 4].map((step) => queue.take(step / 120))).toEqual([undefined, 'b', 'c']);
});
