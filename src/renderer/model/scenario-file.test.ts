import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { joinFile, splitFile } from './scenario-file.ts';

test.each([
  '{}',
  '{ "vehicle": { "overrides": {} } }',
  '{ "vehicle": { "overrides": { "a.b": 1 }, "occupants": 2 } }',
  '// Mine.\n{\n\t"vehicle": {\n\t\t"overrides": {\n\t\t\t"a.b": 1, // $& why\n\n\t\t},\n\t},\n}\n',
  '{ "vehicle": { "overrides": { "a.b": 1 } ',
])('%j is joined again exactly as it was', (text) => {
  expect(joinFile(splitFile(text))).toBe(text);
});

test('the Overrides editor wins over overrides typed into the scenario', () => {
  const scenarioText = '{ "vehicle": { "overrides": { "a.b": 1, "a.c": 2 } } }';
  expect(parse(joinFile({ scenarioText, overridesText: '{ "a.c": 3 }' })).vehicle.overrides).toEqual({
    'a.b': 1,
    'a.c': 3,
  });
});

test('comments outside the braces are kept, and swallow nothing', () => {
  const text = joinFile({ scenarioText: '{ "seed": 2 }', overridesText: '// Before.\n{ "a.b": 1 } // After.' });
  expect(text).toMatch(/Before.*After/s);
  expect(parse(text)).toEqual({ seed: 2, vehicle: { overrides: { 'a.b': 1 } } });
});

test('overrides that cannot be placed are refused, never dropped', () => {
  expect(() => joinFile({ scenarioText: '{}', overridesText: '{ "a.b": ' })).toThrow('mistake in Overrides');
  expect(() => joinFile({ scenarioText: '{ "vehicle": 1 }', overridesText: '{ "a.b": 1 }' })).toThrow(
    'mistake in Scenario',
  );
});
