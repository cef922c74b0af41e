import { expect, it } from 'vitest';
import { EventLog, MAX_EVENTS } from './event-log.ts';

it('joins happenings up to a quarter of a second apart into one event', () => {
  const log = new EventLog(120);
  for (const step of [10, 40, 71]) log.note('skip', step, 2);
  expect(log.all()).toMatchObject([
    { step: 10, endStep: 40, title: '4 skipped commands' },
    { step: 71, endStep: 71, title: '2 skipped commands' },
  ]);
});

it('counts the events past its limit, and still takes a timeout', () => {
  const log = new EventLog(120);
  for (let step = 0; step < MAX_EVENTS + 3; step++) log.add('gear', step, '');
  expect([log.add('timeout', 0, ''), log.state.dropped]).toEqual([MAX_EVENTS, 3]);
});
