import { expect, test } from 'vitest';
import { remarksOn } from './sweep-remarks.ts';

const axes = ['read', 'unread'].map((name) => ({ key: `controller.params.${name}`, values: [1, 2] }));
const runs = [1, 2].flatMap((read) =>
  [1, 2].map((unread) => ({
    varied: { [axes[0].key]: read, [axes[1].key]: unread },
    drive: `drive ${read}`,
    notes: ['It reads the clock.'],
  })),
);

test('a param whose every value drives alike is named, and each note is given once', () => {
  expect(remarksOn(axes, runs)).toEqual([expect.stringContaining('controller.params.unread'), 'It reads the clock.']);
});

test('nothing is said of a param that has had only one value so far', () => {
  expect(remarksOn(axes, [runs[0], runs[2]])).toEqual(['It reads the clock.']);
});
