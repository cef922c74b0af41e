import { expect, it } from 'vitest';
import { InputError } from '../errors.ts';
import { parseScenario } from './parse.ts';

const pathOf = (points: string[]): string =>
  `{ "controller": { "kind": "path", "waypoints": [\n${points.join(',\n')}] } }`;
const GOOD = '{ "xM": 1, "yM": 2 }';

function linesOf(text: string): string[] {
  try {
    parseScenario(text, { file: 'a.json' });
  } catch (error) {
    if (error instanceof InputError) return error.message.split('\n');
    throw error;
  }
  return [];
}

it('shows the first mistakes of 45,000 misspelt points, counts the rest, and gives their shape', () => {
  const lines = linesOf(pathOf(Array(45_000).fill('{ "x": 1, "y": 2 }')));
  expect(lines).toHaveLength(11);
  expect(lines[2]).toBe('a.json, line 2, controller.waypoints[0].x: There is no such key. Did you mean "xM"?');
  // Each point lacks two keys, and has two that are unknown.
  expect(lines[10]).toBe(
    'a.json, line 4: There are 179990 more mistakes, from here on. Each item of controller.waypoints is an object like { "xM": 0, "yM": 0 }.',
  );
});

it('places a single mistake deep in a long list, and takes the list once it is mended', () => {
  const points: string[] = Array(2500).fill(GOOD);
  expect(linesOf(pathOf(points.with(2345, '[1, 2]')))).toEqual([
    'a.json, line 2347, controller.waypoints[2345]: [1,2] will not do. Give an object like { "xM": 0, "yM": 0 }.',
  ]);
  expect(parseScenario(pathOf(points)).controller.waypoints).toHaveLength(2500);
});

it.each([
  ['a list', pathOf(Array(100_001).fill('0')), /line 1: What begins here is too long\. Shorten it to 100000/],
  ['an object', JSON.stringify({ expect: { ...Array(1001).fill(0) } }), /expect: This has 1001 keys/],
  ['escapes', JSON.stringify({ name: '\n'.repeat(1_000_001) }), /limit of a million escapes/],
  ['a file', JSON.stringify(Array(15).fill(Array(100_000).fill(0))), /limit of 1\.5 million values/],
  ['a blank', `{${' '.repeat(100_001)}}`, /100000 spaces in a row/],
  ['nesting', '['.repeat(100_000), /nest more than 64 deep/],
])('refuses %s past its limit in one line', (_, text, message) => {
  expect(linesOf(text)).toEqual([expect.stringMatching(message)]);
});
