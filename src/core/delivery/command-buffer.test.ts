import { describe, expect, it } from 'vitest';
import { NetCommandBuffer } from './command-buffer.ts';
import { firstCommandToSend, nextPacket } from './redundancy.ts';

const command = (sequence, rest = {}) => ({ sequence, tick: sequence, axes: [0], pressed: 0, released: 0, ...rest });
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

function bufferWith(...commands) {
  const buffer = new NetCommandBuffer();
  for (const each of commands) buffer.accept(each);
  return buffer;
}

describe('NetCommandBuffer', () => {
  it('orders commands, runs a duplicate once, and then repeats', () => {
    const buffer = bufferWith(...[3, 1, 2, 2].map((sequence) => command(sequence, { tick: 40 + sequence })));
    expect(buffer.pending()).toBe(3);
    const takes = range(7, 10).map((tick) => {
      const taken = buffer.take(tick);
      return [taken.sequence, taken.tick, buffer.newestRunTick(), buffer.lowWater()];
    });
    expect(takes).toEqual([
      [1, 7, 41, 3],
      [2, 8, 42, 2],
      [3, 9, 43, 1],
      [3, 10, 44, 0],
    ]);
    expect(buffer.repeatedTicks()).toBe(1);
  });

  it('trims a backlog in one take, and folds its edges in', () => {
    const buffer = bufferWith(...range(1, 14).map((n) => command(n, { pressed: { 2: 1, 4: 4 }[n] ?? 0 })));
    expect(buffer.take(1)).toMatchObject({ sequence: 5, pressed: 5 });
    expect([buffer.skippedCommands(), buffer.pending(), buffer.lowWater()]).toEqual([4, 9, 14]);
    expect(buffer.take(2).pressed).toBe(0);
    buffer.restartLowWater();
    expect(buffer.lowWater()).toBe(8);
  });

  it('drops a command whose tick a repeat claimed, and saves its edge', () => {
    const buffer = bufferWith(command(1, { axes: [0.4] }));
    range(1, 3).forEach((tick) => buffer.take(tick));
    expect(buffer.newestRunTick()).toBe(3);
    expect([buffer.accept(command(2, { pressed: 2 })), buffer.accept(command(3))]).toEqual(['late', 'late']);
    expect([buffer.pending(), buffer.newestSequence()]).toEqual([0, 3]);
    expect(buffer.take(4)).toMatchObject({ axes: [0.4], pressed: 0 });
    expect(buffer.newestRunTick()).toBe(4);
    [4, 5].forEach((n) => buffer.accept(command(n)));
    expect(buffer.take(5)).toMatchObject({ sequence: 5, pressed: 2 });
    expect([buffer.repeatedTicks(), buffer.skippedCommands()]).toEqual([3, 0]);
  });

  it('claims ten ticks at most, and zeroes the axes at the 25th repeat', () => {
    const buffer = bufferWith(command(1, { axes: [0.4] }));
    buffer.take(0);
    const repeats = range(1, 30).map((tick) => [buffer.take(tick).axes[0], buffer.newestRunTick()]);
    expect([repeats[8], repeats[9], repeats[23], repeats[24]]).toEqual([
      [0.4, 10],
      [0.4, 11],
      [0.4, 11],
      [0, 11],
    ]);
    expect(buffer.repeatedTicks()).toBe(30);
  });

  it('loses the edge of a command that was overtaken', () => {
    const buffer = bufferWith(command(1), command(3));
    [1, 2].forEach((tick) => buffer.take(tick));
    expect([buffer.accept(command(2, { pressed: 1 })), buffer.accept(command(4))]).toEqual(['stale', 'queued']);
    expect(buffer.take(3)).toMatchObject({ sequence: 4, pressed: 0 });
  });

  it('holds 256 between takes', () => {
    const buffer = bufferWith(...range(1, 260).map((n) => command(n, { pressed: n === 1 ? 1 : 0 })));
    expect([buffer.pending(), buffer.skippedCommands()]).toEqual([256, 4]);
    expect(buffer.take(1)).toMatchObject({ sequence: 251, pressed: 1 });
    expect([buffer.skippedCommands(), buffer.pending()]).toEqual([250, 9]);
  });

  it('pays eleven repeats for a slip of one tick', () => {
    const buffer = bufferWith(command(1));
    [1, 2].forEach((tick) => buffer.take(tick));
    const classes = range(2, 12).map((n) => [buffer.accept(command(n)), buffer.take(n + 1).sequence]);
    expect(classes).toEqual([...Array(10).fill(['late', 1]), ['queued', 12]]);
    expect(buffer.repeatedTicks()).toBe(11);
  });

  it('gives zeros and counts nothing before the first command, and again once cleared', () => {
    const buffer = bufferWith(command(1, { axes: [1] }));
    [1, 2].forEach((tick) => buffer.take(tick));
    buffer.clear();
    expect(buffer.take(9)).toEqual({ sequence: 0, tick: 9, axes: [], pressed: 0, released: 0 });
    expect([buffer.repeatedTicks(), buffer.newestRunTick(), buffer.newestSequence()]).toEqual([0, 0, 0]);
    expect([buffer.accept(command(0)), buffer.accept(command(1))]).toEqual(['stale', 'queued']);
  });
});

describe('the redundancy window', () => {
  const held = range(101, 130).map((n) => command(n));

  it.each([
    [100, 100, 0, range(101, 116)],
    [100, 116, 16, range(117, 130)],
    [100, 130, 18, range(119, 130)],
    [124, 130, 24, range(125, 130)],
    [130, 130, 30, []],
  ])('with %d heard and %d sent begins at %d', (heard, sent, position, packet) => {
    expect(firstCommandToSend(held, heard, sent)).toBe(position);
    expect(nextPacket(held, heard, sent).map(({ sequence }) => sequence)).toEqual(packet);
  });

  it('ends a packet at a break in the numbering', () => {
    expect(nextPacket([command(1), command(2), command(4)], 0, 0)).toHaveLength(2);
    expect(nextPacket([command(1), command(2, { tick: 3 })], 0, 0)).toHaveLength(1);
  });

  it.each([
    [24, [25]],
    [30, [31]],
    [31, []],
  ])('with packets 20 to %d lost, fires a press of tick 20 on %j', (lastLost, expected) => {
    const buffer = new NetCommandBuffer();
    let unheard = [];
    const fired = range(1, 60).filter((tick) => {
      unheard = [...unheard, command(tick, { pressed: tick === 20 ? 1 : 0 })];
      const packet = nextPacket(unheard, buffer.newestSequence(), tick - 1);
      if (tick < 20 || tick > lastLost) packet.forEach((each) => buffer.accept(each));
      unheard = unheard.filter(({ sequence }) => sequence > buffer.newestSequence());
      return buffer.take(tick).pressed !== 0;
    });
    expect(fired).toEqual(expected);
  });
});

it('evicts nothing for a duplicate that reaches it full', () => {
  const buffer = new NetCommandBuffer();
  const numbered = (sequence) => ({ sequence, tick: sequence, axes: [], pressed: 0, released: 0 });
  for (let sequence = 1; sequence <= NetCommandBuffer.MAX_QUEUED; sequence++) buffer.accept(numbered(sequence));
  expect([1, 100].map((sequence) => buffer.accept(numbered(sequence)))).toEqual(['duplicate', 'duplicate']);
  expect([buffer.pending(), buffer.skippedCommands()]).toEqual([256, 0]);
  expect([buffer.accept(numbered(257)), buffer.entries()[0].sequence, buffer.entries()[255].sequence]).toEqual([
    'queued',
    2,
    257,
  ]);
});
